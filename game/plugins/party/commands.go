package party

import (
	"context"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// maxArgument is longer, in bytes, than any name or rule.
const maxArgument = 256

var (
	inviteLimit = game.RateLimit{Name: "party.invite", Burst: 10, Interval: 5 * time.Second}
	changeLimit = game.RateLimit{Name: "party.change", Burst: 20, Interval: time.Second}
)

const errTooFast game.Denial = "You are doing that too quickly. Wait a moment."

type handler = func(p game.Player, argument string) error

func (v *Service) addCommands(s game.Setup) {
	accept, decline, leave := v.does((*change).accept), v.does((*change).decline), v.does((*change).leave)
	kick, promote, loot := v.does((*change).kick), v.does((*change).promote), v.does((*change).setLoot)
	rpc.OnPartyInvite(s, v.invite)
	rpc.OnPartyAccept(s, accept)
	rpc.OnPartyDecline(s, decline)
	rpc.OnPartyLeave(s, func(p game.Player) error { return leave(p, "") })
	rpc.OnPartyKick(s, kick)
	rpc.OnPartyPromote(s, promote)
	rpc.OnPartySetLoot(s, loot)

	s.Command(game.VerbCommand("party", "Show your party, or change it.",
		game.Verb{Run: v.describe},
		game.Verb{Usage: "invite NAME", Run: v.invite},
		game.Verb{Usage: "accept [NAME]", Run: accept},
		game.Verb{Usage: "decline [NAME]", Run: decline},
		game.Verb{Usage: "leave", Run: leave},
		game.Verb{Usage: "kick NAME", Run: kick},
		game.Verb{Usage: "leader NAME", Run: promote},
		game.Verb{Usage: "loot [RULE]", Run: loot},
	))
}

func (v *Service) invite(p game.Player, name string) error {
	if mute, muted := p.Muted(); muted {
		return mute.Denial()
	}
	switch {
	case name == "":
		return game.Deny("Give the name of a player to invite.")
	case len(name) > maxArgument:
		return game.ErrNoCharacter
	case !p.Spend(inviteLimit):
		return errTooFast
	}
	action := &Invite{Player: p, Name: name}
	if err := p.Zone().Allow(action); err != nil {
		return err
	}
	return v.start(p, (*change).invite, action.Name, func() { p.Zone().Emit(action) })
}

// does makes a handler of one of the changes.
func (v *Service) does(work func(*change, context.Context, string) error) handler {
	return func(p game.Player, argument string) error { return v.start(p, work, argument, func() {}) }
}

// start makes a change in a transaction, off the tick, and calls committed if that succeeds.
func (v *Service) start(p game.Player, work func(*change, context.Context, string) error, argument string, committed func()) error {
	if len(argument) > maxArgument {
		return game.Deny("That is too long.")
	}
	if !p.Spend(changeLimit) {
		return errTooFast
	}
	z := p.Zone()
	actor := actor{Member{p.CharacterID(), p.Name()}, p.AccountID(), keepable(p), z.Time()}
	game.Go(z, func(ctx context.Context) (struct{}, error) {
		return game.Transact(ctx, v.server, "change", "", func(ctx context.Context, tx game.Tx) (struct{}, error) {
			return struct{}{}, work(v.change(tx, actor), ctx, argument)
		})
	}, func(_ struct{}, err error) {
		if p.TellError(err); err == nil {
			committed()
		}
	})
	return nil
}

func (v *Service) describe(p game.Player, _ string) error {
	view := game.Get[view](p)
	if view == nil || view.party.ID == 0 {
		return errNoParty
	}
	names := make([]string, len(view.party.Members))
	for i, m := range view.party.Members {
		if names[i] = m.Name; i == 0 {
			names[i] += " (leader)"
		}
		if view.zoneOf(p, m) == "" {
			names[i] += " (offline)"
		}
	}
	p.Tell("Your party: " + strings.Join(names, ", ") + ". " + lootRules[view.party.Loot])
	return nil
}
