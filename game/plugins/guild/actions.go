package guild

import (
	"context"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
)

var (
	actionLimit = game.RateLimit{Name: "guild.action", Burst: 30, Interval: 250 * time.Millisecond}
	// speechLimit is for the actions that put text or a request before other players.
	speechLimit = game.RateLimit{Name: "guild.speech", Burst: 20, Interval: 3 * time.Second}
)

const errTooFast game.Denial = "You are doing that too quickly. Wait a moment."

// actions are all that a character can do. Each is written once, as a method of [change],
// and serves chat, the RPC group, the portal and the JSON API.
type actions struct {
	create                       action[named]
	invite, uninvite, kick, lead action[person]
	accept, decline              action[choice]
	leave, disband, removeRank   action[pages.None]
	rank                         action[promotion]
	motd                         action[message]
	saveRank                     action[rank]
	deposit, withdraw, collect   action[lot]
}

func (v *Service) defineActions(s game.Setup) {
	v.actions = actions{
		create:     define(s, v, "create", (*change).create, traits{speaks: true, inZone: true, noGuests: true}),
		invite:     define(s, v, "invite", (*change).invite, traits{speaks: true}),
		uninvite:   define(s, v, "uninvite", (*change).uninvite, traits{}),
		accept:     define(s, v, "accept", (*change).accept, traits{}),
		decline:    define(s, v, "decline", (*change).decline, traits{}),
		leave:      define(s, v, "leave", (*change).leave, traits{}),
		kick:       define(s, v, "kick", (*change).kick, traits{}),
		rank:       define(s, v, "rank", (*change).setRank, traits{}),
		lead:       define(s, v, "leader", (*change).passLead, traits{}),
		motd:       define(s, v, "motd", (*change).setMotd, traits{speaks: true}),
		saveRank:   define(s, v, "save_rank", (*change).saveRank, traits{speaks: true}),
		removeRank: define(s, v, "remove_rank", (*change).removeRank, traits{}),
		disband:    define(s, v, "disband", (*change).disband, traits{}),
		deposit:    define(s, v, "deposit", (*change).deposit, traits{inZone: true, noGuests: true}),
		withdraw:   define(s, v, "withdraw", (*change).withdraw, traits{inZone: true, noGuests: true}),
		collect:    define(s, v, "collect", (*change).collect, traits{inZone: true}),
	}
	create := v.actions.create.operation
	create.Before(func(p game.Player, r request[named]) error { return p.Zone().Allow(&Create{p, r.In.Name}) })
	create.After(func(p game.Player, r request[named], _ outcome) { p.Zone().Emit(&Create{p, r.In.Name}) })
}

type traits struct {
	// speaks is set for what a muted player may not do.
	speaks bool
	// noGuests is set for what throwaway accounts would abuse: names, and daily limits.
	noGuests bool
	// inZone is set for what uses the bag or has hooks, and so needs a game server. The portal
	// does the rest by itself.
	inZone bool
}

type action[In any] struct {
	traits
	name      string
	service   *Service
	operation game.Operation[request[In], outcome]
}

type request[In any] struct {
	Actor int64
	In    In
}

// An outcome is what came of an action.
type outcome struct {
	GuildID pages.ID `json:"id,omitzero" doc:"The guild that was acted on."`
	Message string   `json:"message" doc:"A sentence to show to the player."`
}

func define[In any](s game.Setup, v *Service, name string, do func(*change, context.Context, In) (string, error), t traits) action[In] {
	run := func(ctx context.Context, tx game.Tx, r request[In]) (_ outcome, err error) {
		c := v.change(tx)
		if c.actor, err = tx.LockCharacter(ctx, r.Actor); err != nil {
			return outcome{}, err
		}
		said, err := do(c, ctx, r.In)
		return outcome{pages.ID(c.guild.ID), said}, err
	}
	return action[In]{t, name, v, game.NewOperation(s, name, run)}
}

// play does the action for a player, from their zone.
func (a action[In]) play(p game.Player, in In) error {
	if mute, muted := p.Muted(); muted && a.speaks {
		return mute.Denial()
	}
	if a.noGuests && p.LimitedGuest() {
		return game.ErrGuest
	}
	if !p.Spend(actionLimit) || a.speaks && !p.Spend(speechLimit) {
		return errTooFast
	}
	a.operation.Start(p, "", request[In]{p.CharacterID(), in}, func(o outcome, err error) {
		if p.TellError(err); err == nil {
			a.service.refresh(p, o.Message)
		}
	})
	return nil
}

// call does the action for the character in a request's path.
func (a action[In]) call(r *pages.Request, in In) (outcome, error) {
	if a.noGuests && r.Account.LimitedGuest {
		return outcome{}, game.ErrGuest
	}
	if a.speaks {
		if err := r.CheckMute(); err != nil {
			return outcome{}, err
		}
		if err := r.Spend(speechLimit); err != nil {
			return outcome{}, err
		}
	}
	var runFor int64
	if a.inZone {
		runFor = r.Character.ID
	}
	return a.operation.Run(r.Context(), runFor, r.Key, request[In]{r.Character.ID, in})
}

// form is call for a form.
func (a action[In]) form(r *pages.Request, in In) error {
	o, err := a.call(r, in)
	r.Notice("%s", o.Message)
	return err
}
