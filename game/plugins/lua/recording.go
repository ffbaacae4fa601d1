package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// recordingMethods are those of an entity that add to the replay of a report.
var recordingMethods = map[string]any{
	"record_value": func(e game.Entity, name string, value float64, limit *float64) {
		e.RecordValue(name, value, orZero(limit))
	},
	"record_event": func(e game.Entity, kind string, target *game.Entity, text *string) {
		e.RecordEvent(kind, orZero(target), orZero(text))
	},
}

// fileReport files a report of the scripts' own.
func (in *interpreter) fileReport(z game.Zone, name, text string, done ...*glua.LFunction) {
	z.Report(game.Report{Name: name, Text: text}, func(err error) {
		for _, fn := range done {
			_, _ = in.call(fn, err) // reported, and nobody else waits for it
		}
	})
}
