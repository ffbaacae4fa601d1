package gametest

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	systemChannel = "system"
	// snapshotBudget is about what one datagram holds.
	snapshotBudget = 1100
)

// A connection is both ends of one login: the server's side of the player, and
// the client's inputs and view, which go through their real encodings.
type connection struct {
	backend.Seal
	client *Client
	zone   atomic.Pointer[zone.Zone]
	reason atomic.Pointer[string] // set once it has closed
	done   chan struct{}

	inbox   movement.Inbox
	outbox  movement.Outbox
	input   movement.Input
	actions uint32
	epoch   uint8
	view    *snapshot.View
}

func (l *connection) Addr() netip.AddrPort { return netip.MustParseAddrPort("127.0.0.1:1") }

func (l *connection) RTT() time.Duration { return l.client.character.RTT }

func (l *connection) Open() bool { return l.reason.Load() == nil }

func (l *connection) Done() <-chan struct{} { return l.done }

func (l *connection) Disconnect(reason string) {
	if l.reason.CompareAndSwap(nil, &reason) {
		l.zone.Load().Deliver(l.leave)
	}
}

func (l *connection) leave() {
	l.zone.Load().Leave(l.client.player, func(last zone.Character) {
		l.client.stored = last
		l.client.notePresence(false)
		close(l.done)
	})
}

func (l *connection) Entered(p *zone.Player) uint8 {
	l.client.player = p
	l.zone.Store(p.Zone().(*zone.Zone))
	l.epoch++
	l.view = snapshot.NewView(l.epoch)
	l.input = movement.Input{Yaw: movement.PackYaw(p.Yaw())}
	return l.epoch
}

func (l *connection) Fence() int64 { return fence }

func (l *connection) Inputs() *movement.Inbox { return &l.inbox }

func (l *connection) Has(group *game.Group) bool {
	return !slices.Contains(l.client.character.Lacks, group)
}

func (l *connection) Call(group *game.Group, method int, args []any) {
	if l.Open() && l.Has(group) {
		if err := session.CheckSendable(args); err != nil { // as the real server does
			panic(fmt.Sprintf("%s.%s: %v", group.Name, group.Methods[method].Name, err))
		}
		l.client.calls = append(l.client.calls, Call{group, group.Methods[method].Name, copyOf(args).([]any)})
	}
}

// copyOf keeps an argument as it is now, since the real server encodes it at once.
func copyOf(value any) any {
	switch v := value.(type) {
	case []any:
		v = slices.Clone(v)
		for i := range v {
			v[i] = copyOf(v[i])
		}
		return v
	case map[string]any:
		v = maps.Clone(v)
		for key := range v {
			v[key] = copyOf(v[key])
		}
		return v
	default:
		return value
	}
}

func (l *connection) Doors(open []byte) {
	l.Call(rpc.Level, zone.MethodID(rpc.Level, "doors"), []any{slices.Clone(open)})
}

func (l *connection) Tell(text string) {
	l.Call(rpc.Chat, zone.MethodID(rpc.Chat, "said"), []any{systemChannel, "", text})
}

// Walk makes the client walk and face along direction at every step from now on,
// until it changes zone. The zero direction stops it.
func (c *Client) Walk(direction game.Vec3) {
	input := &c.connection.input
	if direction.X == 0 && direction.Z == 0 {
		*input = movement.Input{Yaw: input.Yaw}
	} else {
		*input = movement.Toward(direction.X, direction.Z)
	}
}

// Face turns the client toward a position, at once and from now on.
func (c *Client) Face(toward game.Vec3) {
	c.player.Face(toward)
	c.connection.input.Yaw = movement.PackYaw(c.player.Yaw())
}

func (c *Client) sendInput() {
	if l := c.connection; c.Online() {
		l.outbox.Push(l.input)
		if err := l.inbox.Receive(l.outbox.Append(nil, l.view.Ack())); err != nil {
			c.world.t.Fatalf("input of %s: %v", c.stored.Name, err)
		}
	}
}

func (c *Client) receiveSnapshot() {
	if !c.Online() {
		return
	}
	if data := c.player.AppendSnapshot(nil, snapshotBudget, false); len(data) > 0 {
		l := c.connection
		if err := l.view.Apply(data); err != nil {
			c.world.t.Fatalf("snapshot for %s: %v", c.stored.Name, err)
		}
		l.outbox.Confirm(l.view.Applied)
	}
}

// Sees reports whether e is in the client's snapshots. A newcomer can take a few
// steps to appear there.
func (c *Client) Sees(e game.Entity) bool { return c.seen(e) != nil }

// Component returns the bytes of e's replicated component as the client has
// them, or nil.
func (c *Client) Component(e game.Entity, kind uint8) []byte {
	if seen := c.seen(e); seen != nil {
		return seen.Component(kind)
	}
	return nil
}

func (c *Client) seen(e game.Entity) *snapshot.Seen {
	view := c.connection.view
	if e.Zone() != c.player.Zone() {
		return nil
	}
	if e == c.Player() {
		return view.Self()
	}
	for seen := range view.Others() {
		if seen.ID == uint32(e.ID()) {
			return &seen
		}
	}
	return nil
}

func (l *connection) Backlog() int { return l.client.character.Backlog }

func (*connection) CountSkipped() {}

func (*connection) Audit(string) {}
