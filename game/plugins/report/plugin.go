package report

import (
	"errors"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id, for [game.Plugin.Requires].
const ID = "report"

const thanks = "Thank you. Your report is stored, and a moderator will look at it."

// File is the action of a player reporting the character with this name. It is emitted once
// the report is stored.
type File struct {
	Player     game.Player
	Name, Text string
}

// Plugin returns the plugin.
func Plugin() game.Plugin { return game.Plugin{ID: ID, Version: "1.0.0", Setup: setup} }

func setup(s game.Setup) error {
	s.Actions(new(File))
	s.Command(game.Command{Name: "report", Usage: "NAME TEXT", Help: "Report a player to the moderators, who see a replay of the last five minutes.", Run: command})
	rpc.OnReportFile(s, call)
	game.On(s, func(_ game.Zone, e *game.Joined) { rpc.ReportTerms(e.Player, game.MaxReportLength) })
	addWatching(s)
	return nil
}

func command(p game.Player, args string) error {
	name, text, found := strings.Cut(game.CleanText(args), " ")
	if !found {
		return game.Deny("To report a player, give their name and then what happened.")
	}
	return file(&File{p, name, text}, func(_ bool, message string) { p.Tell(message) })
}

// call answers whatever happens, since a window waits for that.
func call(p game.Player, name, text string) error {
	answer := func(stored bool, message string) { rpc.ReportAnswered(p, stored, message) }
	err := file(&File{p, name, text}, answer)
	if denial, denied := errors.AsType[game.Denial](err); denied {
		answer(false, string(denial))
		return nil
	} else if err != nil {
		answer(false, string(game.ErrUnavailable))
	}
	return err
}

// file calls answer later, unless a hook refuses at once.
func file(action *File, answer func(stored bool, message string)) error {
	z := action.Player.Zone()
	if err := z.Allow(action); err != nil {
		return err
	}
	z.Report(game.Report{Name: action.Name, Text: action.Text, Reporter: action.Player}, func(err error) {
		if err != nil {
			answer(false, err.Error())
			return
		}
		answer(true, thanks)
		z.Emit(action)
	})
	return nil
}
