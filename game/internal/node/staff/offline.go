package staff

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

// editOffline edits a character that no node owns, and reports whether it found it
// so. The character's row, the ledger and the answer are one transaction, so no join
// comes between, and the edit happens once.
func editOffline(j *job, cmd command.Edit) (finished bool) {
	attempt := func(ctx context.Context, tx pgx.Tx) error {
		if unanswered, err := command.Lock(ctx, tx, j.id, j.NodeID); err != nil || !unanswered {
			return err // an attempt that seemed to fail has committed
		}
		result := command.Answer{Failure: "The character no longer exists."}
		c, saved, err := cluster.LockOffline(ctx, tx, cmd.CharacterID)
		if err == nil {
			v := &visit{ctx: ctx, tx: tx, saved: saved}
			result, err = v.edit(j.Rooms, c, cmd)
		}
		if finished = !errors.Is(err, cluster.ErrContended); !finished {
			return nil
		} else if err != nil && !errors.Is(err, cluster.ErrNoCharacter) {
			return err
		}
		return command.Reply(ctx, tx, j.id, j.NodeID, result)
	}
	err := j.Tasks.Retry(func(ctx context.Context) error {
		j.offline.Lock() // so that many edits take only one connection
		defer j.offline.Unlock()
		return cluster.TryTransact(ctx, j.Pool, func(tx pgx.Tx) error { return attempt(ctx, tx) })
	})
	return err == nil && finished
}

// A visit is an offline character's stay in a copy of its zone that nobody else sees,
// and that never ticks. It is that zone's host, and the player's closed connection.
type visit struct {
	backend.Seal
	zone.Host // the node's, for what is not overridden here

	ctx     context.Context
	tx      pgx.Tx
	saved   cluster.Save
	inputs  movement.Inbox
	editing bool
	to      *game.Destination // set by the edit's journey to another zone
	err     error             // a failure of the database
}

// edit applies cmd and saves the character. It fails only if the database does.
func (v *visit) edit(rooms *room.Manager, c cluster.Character, cmd command.Edit) (command.Answer, error) {
	holdings, err := ledger.Holdings(v.ctx, v.tx, c.ID)
	if err != nil {
		return command.Answer{}, err
	}
	state := v.saved.State
	key := rooms.KeyFor(state.Zone, state.Instance)
	state.Placed = state.Placed && cmp.Or(state.Zone, key.Zone) == key.Zone
	v.Host = rooms.Host(key.Zone)
	z, err := rooms.Runtime.NewZone(zone.Config{ID: key.Zone, Instance: key.Instance, Host: v, Overflow: func() bool { return key.Instance == "" }})
	if err != nil {
		return answer(0, err), nil
	}
	defer z.Close()
	p, err := z.Join(zone.Character{
		ID: c.ID, AccountID: c.AccountID, Saved: room.SavedOf(state), Holdings: holdings,
		Profile: zone.Profile{Name: c.Name, Look: c.Look, Role: game.Role(c.Role)},
	}, v)
	if err != nil {
		return answer(0, err), nil
	}

	// With no goroutine of its own, the zone works only while its inbox is drained.
	drainZone := func() {
		for z.Waiting() > 0 && v.ctx.Err() == nil {
			z.Drain()
		}
	}
	drainZone()
	e := &editor{Edit: cmd, player: p, content: rooms.Runtime.Content()}
	v.editing = true
	e.apply(func() {})
	drainZone()
	z.Leave(p, func(zone.Character) {})
	drainZone()

	last := p.Saved()
	if v.to != nil {
		key = room.Key{Zone: v.to.Zone, Instance: v.to.Instance}
		last.MoveTo(v.to.Position)
	}
	now, was := room.StateOf(key, last), v.saved.State
	if v.to == nil && (cmd.Place == nil || cmp.Or(e.grantErr, e.moveErr) != nil) {
		// It stays where it was, even in a zone that only a newer node's content has.
		now.Zone, now.Instance, now.Placed = was.Zone, was.Instance, was.Placed
		now.X, now.Y, now.Z, now.Yaw = was.X, was.Y, was.Z, was.Yaw
	} else if v.err == nil {
		v.err = cluster.MarkMoved(v.ctx, v.tx, c.ID)
	}
	v.saved.State = now
	return e.answer("Applied to the saved character"), cmp.Or(v.err, cluster.SaveOffline(v.ctx, v.tx, v.saved))
}

func (v *visit) Transfer(t ledger.Transfer, done func(map[int64]map[string]int64, error)) {
	holdings, err := ledger.Apply(v.ctx, v.tx, t)
	if err != nil && !ledger.Refused(err) {
		v.err, err = cmp.Or(v.err, err), game.ErrUnavailable
	}
	done(holdings, err)
}

// Travel refuses what a plugin does at each join, which would come between the edit
// and the player, and which it will do again at the next real one.
func (v *visit) Travel(_ *zone.Player, to game.Destination, failed func(error)) {
	if v.editing {
		v.to = &to
	} else {
		failed(game.ErrGone)
	}
}

func (v *visit) Fence() int64            { return v.saved.Lease.Fence }
func (v *visit) Inputs() *movement.Inbox { return &v.inputs }

func (*visit) SetIgnored(_ *zone.Player, _ int64, _ bool, done func(error)) { done(game.ErrGone) }

func (*visit) Backlog() int                 { return 0 }
func (*visit) CountSkipped()                {}
func (*visit) Publish(game.ChatLine)        {}
func (*visit) Call(*game.Group, int, []any) {}
func (*visit) Tell(string)                  {}
func (*visit) Refused(uint32, string)       {}
func (*visit) Doors([]byte)                 {}
func (*visit) Audit(string)                 {}
func (*visit) Disconnect(string)            {}
func (*visit) Has(*game.Group) bool         { return false }
func (*visit) Open() bool                   { return false }
func (*visit) Entered(*zone.Player) uint8   { return 0 }
func (*visit) Addr() netip.AddrPort         { return netip.AddrPort{} }
func (*visit) RTT() time.Duration           { return 0 }
func (v *visit) Done() <-chan struct{}      { return v.ctx.Done() }
