package zone

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/recording"
)

// RecordValue implements game.Recording.
func (e *entity) RecordValue(name string, value, limit float64) { e.track.SetValue(name, value, limit) }

// RecordEvent implements game.Recording.
func (e *entity) RecordEvent(kind string, target game.Entity, text string) {
	var other *recording.Track
	if target != nil {
		other = &baseOf(target).track
	}
	e.track.Event(kind, other, text)
}
