package friends

import (
	"context"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/friends/internal/store"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// maxName is longer, in bytes, than any character's name.
const maxName = 256

var (
	// requestLimit is spent only on asking, so it does not slow the answering of many.
	requestLimit = game.RateLimit{Name: "friends.request", Burst: 10, Interval: 10 * time.Second}
	changeLimit  = game.RateLimit{Name: "friends.change", Burst: 20, Interval: time.Second}
)

const errTooFast game.Denial = "You are doing that too quickly. Wait a moment."

type handler = func(p game.Player, name string) error

func (v *Service) addCommands(s game.Setup) {
	add, remove, block, unblock := named(v.add), named(v.remove), named(v.block), named(unblock)
	rpc.OnFriendsAdd(s, add)
	rpc.OnFriendsRemove(s, remove)
	rpc.OnFriendsBlock(s, block)
	rpc.OnFriendsUnblock(s, unblock)
	rpc.OnFriendsAppearOffline(s, v.appearOffline)

	s.Command(game.VerbCommand("friend", "List your friends, change the list, or appear offline.",
		game.Verb{Run: describe},
		game.Verb{Usage: "add NAME", Run: add},
		game.Verb{Usage: "accept NAME", Run: add},
		game.Verb{Usage: "decline NAME", Run: remove},
		game.Verb{Usage: "remove NAME", Run: remove},
		game.Verb{Usage: "block NAME", Run: block},
		game.Verb{Usage: "unblock NAME", Run: unblock},
		game.Verb{Usage: "hide", Run: func(p game.Player, _ string) error { return v.appearOffline(p, true) }},
		game.Verb{Usage: "show", Run: func(p game.Player, _ string) error { return v.appearOffline(p, false) }},
	))
}

// named makes the checks that every handler with a name needs.
func named(run handler) handler {
	return func(p game.Player, name string) error {
		switch name = strings.TrimSpace(name); {
		case name == "":
			return game.Deny("Give the name of a player.")
		case len(name) > maxName:
			return game.ErrNoCharacter
		case !p.Spend(changeLimit):
			return errTooFast
		}
		return run(p, name)
	}
}

// start makes a change in a transaction, off the tick, and calls committed if that succeeds.
func (v *Service) start(p game.Player, work func(context.Context, *change) error, committed func()) {
	c := change{Service: v, id: p.CharacterID(), accountID: p.AccountID(), name: p.Name(), now: p.Zone().Time()}
	game.Go(p.Zone(), func(ctx context.Context) (struct{}, error) {
		return game.Transact(ctx, v.server, "change", "", func(ctx context.Context, tx game.Tx) (struct{}, error) {
			c.tx, c.queries = tx, store.New(tx)
			return struct{}{}, work(ctx, &c)
		})
	}, func(_ struct{}, err error) {
		if p.TellError(err); err == nil && committed != nil {
			committed()
		}
	})
}

func (v *Service) add(p game.Player, name string) error {
	// Only the transaction knows whether this asks or answers, and anyone may answer.
	var cannotAsk error
	if mute, muted := p.Muted(); muted {
		cannotAsk = mute.Denial()
	} else if view := game.Get[view](p); (view == nil || !view.askedBy(name)) && !p.Spend(requestLimit) {
		cannotAsk = errTooFast
	}
	action := &Add{Player: p, Name: name}
	if err := p.Zone().Allow(action); err != nil {
		return err
	}
	name = action.Name
	v.start(p, func(ctx context.Context, c *change) error { return c.add(ctx, name, cannotAsk) }, func() { p.Zone().Emit(action) })
	return nil
}

func (v *Service) remove(p game.Player, name string) error {
	v.start(p, func(ctx context.Context, c *change) error { return c.remove(ctx, name, false) }, nil)
	return nil
}

// block ends a friendship or a request, and has the chat plugin ignore the player.
func (v *Service) block(p game.Player, name string) error {
	v.start(p, func(ctx context.Context, c *change) error { return c.remove(ctx, name, true) }, func() { p.TellError(p.Run("ignore " + name)) })
	return nil
}

func unblock(p game.Player, name string) error { return p.Run("unignore " + name) }

func (v *Service) appearOffline(p game.Player, offline bool) error {
	if !p.Spend(changeLimit) {
		return errTooFast
	}
	v.start(p, func(ctx context.Context, c *change) error { return c.appearOffline(ctx, offline) }, nil)
	return nil
}

func describe(p game.Player, _ string) error {
	view := game.Get[view](p)
	if view == nil || !view.ready() {
		return game.ErrUnavailable
	}
	state := view.clientState(p)
	var online, offline []string
	for i, name := range state.friends {
		if state.zones[i] != "" {
			online = append(online, name)
		} else {
			offline = append(offline, name)
		}
	}
	if len(state.friends) == 0 {
		p.Tell("You have no friends listed. Type /friend add NAME.")
	}
	tell := func(caption string, names []string) {
		if len(names) > 0 {
			p.Tell(caption + ": " + strings.Join(names, ", ") + ".")
		}
	}
	tell("Online", online)
	tell("Offline", offline)
	tell("Asking you", state.requests)
	tell("You have asked", state.asked)
	if state.appearsOffline {
		p.Tell("You appear offline.")
	}
	return nil
}
