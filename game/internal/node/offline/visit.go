// Package offline changes a character that no node owns, by the game's rules: it
// puts the character in a copy of its zone for the length of one transaction.
package offline

import (
	"cmp"
	"context"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/presence"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

// A Visit is an offline character's stay in a copy of its zone that nobody else sees,
// and that never ticks. It is that zone's host, and the player's closed connection. Its
// transaction holds the character's row, so no join comes between.
type Visit struct {
	backend.Seal
	zone.Host // the node's, for what is not overridden here
	closedClient
	Player *zone.Player
	// MayTravel lets the player go to another zone. Until it is set, a plugin cannot do what
	// it does at each join, and will do again at the next real one.
	MayTravel bool

	ctx        context.Context
	tx         pgx.Tx
	zone       *zone.Zone
	key        room.Key
	saved      cluster.Save
	to         *game.Destination // set by a journey to another zone
	operations []operation.Outcome
	err        error // a failure of the database
}

// An EnterError means that the character cannot be put in its zone. Trying again will not help.
type EnterError struct{ error }

// Begin locks a character and has it join. It fails as cluster.LockOffline does, or
// with an [EnterError]. A visit must end in [Visit.Close].
func Begin(ctx context.Context, tx pgx.Tx, rooms *room.Manager, characterID int64) (*Visit, error) {
	c, saved, err := cluster.LockOffline(ctx, tx, characterID)
	if err != nil {
		return nil, err
	}
	bag, err := ledger.Bag(ctx, tx, c.ID)
	if err != nil {
		return nil, err
	}
	profile, err := profileOf(ctx, tx, c)
	if err != nil {
		return nil, err
	}
	state := saved.State
	key := rooms.KeyFor(state.Zone, state.Instance)
	state.Placed = state.Placed && cmp.Or(state.Zone, key.Zone) == key.Zone
	v := &Visit{Host: rooms.Host(key.Zone), ctx: ctx, tx: tx, key: key, saved: saved}
	v.fence, v.done = saved.Lease.Fence, ctx.Done()
	v.zone, err = rooms.Runtime.NewZone(zone.Config{ID: key.Zone, Instance: key.Instance, Host: v, Overflow: func() bool { return key.Instance == "" }})
	if err != nil {
		return nil, EnterError{err}
	}
	v.Player, err = v.zone.Join(zone.Character{
		ID: c.ID, AccountID: c.AccountID, Saved: room.SavedOf(state), Holdings: bag.Items, Uniques: bag.Uniques,
		Profile: profile,
	}, v)
	if err != nil {
		v.Close()
		return nil, EnterError{err}
	}
	v.Settle()
	return v, nil
}

// profileOf includes the account's restrictions, so that leaving the game does not escape a hook that asks for them.
func profileOf(ctx context.Context, tx pgx.Tx, c cluster.Character) (zone.Profile, error) {
	profile, accounts := zone.Profile{Name: c.Name, Look: c.Look, Role: game.Role(c.Role)}, presence.Directory{DB: tx}
	mute, muted, err := accounts.Muted(ctx, tx, c.AccountID)
	if err != nil {
		return profile, err
	}
	if muted {
		profile.Mute = &mute
	}
	profile.LimitedGuest, err = accounts.LimitedGuest(ctx, tx, c.AccountID)
	return profile, err
}

// Settle runs what is waiting in the zone, which has no goroutine of its own.
func (v *Visit) Settle() {
	for v.zone.Waiting() > 0 && v.ctx.Err() == nil {
		v.zone.Drain()
	}
}

// End has the player leave, and writes the character. Unless it has travelled, or moved
// is set, it stays where it was, even in a zone that only a newer node's content has.
func (v *Visit) End(moved bool) error {
	v.zone.Leave(v.Player, func(zone.Character) {})
	v.Settle()

	key, last := v.key, v.Player.Saved()
	if v.to != nil {
		key = room.Key{Zone: v.to.Zone, Instance: v.to.Instance}
		last.MoveTo(v.to.Position)
	}
	now, was := room.StateOf(key, last), v.saved.State
	if v.to == nil && !moved {
		now.Zone, now.Instance, now.Placed = was.Zone, was.Instance, was.Placed
		now.X, now.Y, now.Z, now.Yaw = was.X, was.Y, was.Z, was.Yaw
	} else if v.err == nil {
		v.err = cluster.MarkMoved(v.ctx, v.tx, v.saved.Lease.CharacterID)
	}
	v.saved.State = now
	return cmp.Or(v.err, cluster.SaveOffline(v.ctx, v.tx, v.saved))
}

// Close ends the copy of the zone. Call it within the transaction.
func (v *Visit) Close() { v.zone.Close() }

// Committed runs what the visit's operations left for after the commit.
func (v *Visit) Committed() {
	for _, outcome := range v.operations {
		outcome.Committed()
	}
}

// Transfer implements zone.Host.
func (v *Visit) Transfer(t ledger.Transfer, done func(ledger.Receipt, error)) {
	receipt, err := ledger.Apply(v.ctx, v.tx, t)
	if err != nil && !ledger.Refused(err) {
		v.err, err = cmp.Or(v.err, err), game.ErrUnavailable
	}
	done(receipt, operation.Denial(err))
}

// Operate implements zone.Host, with a savepoint for each attempt.
func (v *Visit) Operate(call operation.Call, done func(operation.Outcome, error)) {
	var outcome operation.Outcome
	err := pgx.BeginFunc(v.ctx, v.tx, func(savepoint pgx.Tx) (err error) {
		outcome, err = operation.Attempt(v.ctx, savepoint, call)
		return err
	})
	if err == nil {
		v.operations = append(v.operations, outcome)
	}
	done(outcome, operation.Explain(err))
}

// Travel implements zone.Host.
func (v *Visit) Travel(_ *zone.Player, to game.Destination, failed func(error)) {
	if v.MayTravel {
		v.to = &to
	} else {
		failed(game.ErrGone)
	}
}

// SetIgnored implements zone.Host.
func (*Visit) SetIgnored(_ *zone.Player, _ int64, _ bool, done func(error)) { done(game.ErrGone) }

// Publish implements zone.Host.
func (*Visit) Publish(game.ChatLine) {}

// closedClient is the rest of a Visit: the connection of a player who is not there.
type closedClient struct {
	fence  int64
	inputs movement.Inbox
	done   <-chan struct{}
}

func (c *closedClient) Fence() int64            { return c.fence }
func (c *closedClient) Inputs() *movement.Inbox { return &c.inputs }

func (*closedClient) Backlog() int                 { return 0 }
func (*closedClient) CountSkipped()                {}
func (*closedClient) Call(*game.Group, int, []any) {}
func (*closedClient) Tell(string)                  {}
func (*closedClient) Refused(uint32, string)       {}
func (*closedClient) Doors([]byte)                 {}
func (*closedClient) Audit(string)                 {}
func (*closedClient) Disconnect(string)            {}
func (*closedClient) Has(*game.Group) bool         { return false }
func (*closedClient) Open() bool                   { return false }
func (*closedClient) Entered(*zone.Player) uint8   { return 0 }
func (*closedClient) Addr() netip.AddrPort         { return netip.AddrPort{} }
func (*closedClient) RTT() time.Duration           { return 0 }
func (c *closedClient) Done() <-chan struct{}      { return c.done }
