package chat

import (
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
)

// These commands answer by what is listed, and never by Player.Ignores, which would
// tell which characters share an account.

func ignore(p game.Player, name string) error {
	if name == "" {
		p.Tell(describe(p.Ignored()))
		return nil
	}
	p.Zone().Locate(name, func(found game.Whereabouts, err error) {
		_, already := listed(p, isCharacter(found.CharacterID))
		switch {
		case err != nil:
			p.TellError(err)
		case found.AccountID == p.AccountID():
			p.Tell("You cannot ignore yourself.")
		case already:
			p.Tell("You ignore " + found.Name + " already.")
		default:
			p.SetIgnored(found.CharacterID, true, report(p, "You now ignore "+found.Name+"."))
		}
	})
	return nil
}

func unignore(p game.Player, name string) error {
	if name == "" {
		return game.Deny("Give the name of a player that you ignore.")
	}
	remove := func(match func(game.Ignored) bool) bool {
		entry, ok := listed(p, match)
		if ok {
			p.SetIgnored(entry.CharacterID, false, report(p, "You no longer ignore "+entry.Name+"."))
		}
		return ok
	}
	// The listed name comes first, since that character may be renamed or gone.
	if remove(func(entry game.Ignored) bool { return game.SameName(entry.Name, name) }) {
		return nil
	}
	p.Zone().Locate(name, func(found game.Whereabouts, err error) {
		if err == nil && !remove(isCharacter(found.CharacterID)) {
			err = game.Deny("You do not ignore %s.", found.Name)
		}
		p.TellError(err)
	})
	return nil
}

func listed(p game.Player, match func(game.Ignored) bool) (game.Ignored, bool) {
	list := p.Ignored()
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i], true
	}
	return game.Ignored{}, false
}

func isCharacter(id int64) func(game.Ignored) bool {
	return func(entry game.Ignored) bool { return entry.CharacterID == id }
}

// report returns a callback that tells p its error, or else success.
func report(p game.Player, success string) func(error) {
	return func(err error) {
		if p.TellError(err); err == nil {
			p.Tell(success)
		}
	}
}

func describe(ignored []game.Ignored) string {
	if len(ignored) == 0 {
		return "You ignore nobody."
	}
	names := make([]string, len(ignored))
	for i, entry := range ignored {
		names[i] = entry.Name
	}
	return "You ignore " + strings.Join(names, ", ") + "."
}
