package zone

import (
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

// maxIgnored is the length of an ignore list.
const maxIgnored = 200

// Spend implements game.Player.
func (p *Player) Spend(limit game.RateLimit) bool { return p.zone.host.Spend(p.accountID, limit) }

// Ignores implements game.Player.
func (p *Player) Ignores(accountID int64) bool {
	return accountID != 0 && slices.ContainsFunc(p.profile.Ignored, func(entry game.Ignored) bool { return entry.AccountID == accountID })
}

// Ignored implements game.Player.
func (p *Player) Ignored() []game.Ignored { return slices.Clone(p.profile.Ignored) }

// SetIgnored implements game.Player.
func (p *Player) SetIgnored(characterID int64, ignored bool, done func(error)) {
	finish := p.zone.expect("result of SetIgnored", func(err error) {
		if err == nil {
			p.zone.Emit(&game.IgnoreChanged{Player: p, CharacterID: characterID, Ignored: ignored})
		}
		done(err)
	})
	switch {
	case finish == nil:
	case ignored && len(p.profile.Ignored) >= maxIgnored:
		finish(game.Deny("You can ignore at most %d players.", maxIgnored))
	default:
		p.zone.host.SetIgnored(p, characterID, ignored, finish)
	}
}
