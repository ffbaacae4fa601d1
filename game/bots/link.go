package bots

import (
	"errors"
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// A link is one connection to one node. A client has several in its life.
type link struct {
	conn   *transport.Client
	handle transport.CallFunc
	node   string
	groups []*game.Group
	kinds  kinds
	// abilities are those that the character knows.
	abilities []string

	world, input, snapshot int // ids on the wire; world is -1 without that group

	outbox  movement.Predictor
	content *content.Set // nil for a client that does not predict
	zone    *content.Zone
	view    *snapshot.View // nil until the character has entered a zone

	// What has arrived since the client last looked.
	calls     []Call
	snapshots int
	broken    error

	poses uint64 // of view, that the client has counted
}

func newLink(conn *transport.Client, node string, groups []*game.Group) *link {
	l := &link{
		conn: conn, node: node, groups: groups,
		world: slices.Index(groups, rpc.World), input: zone.MethodID(rpc.World, "input"), snapshot: zone.MethodID(rpc.World, "snapshot"),
	}
	l.handle = l.receive
	return l
}

func (l *link) poll() error {
	if err := l.conn.Poll(l.handle); err != nil {
		return err
	}
	return l.broken
}

func (l *link) receive(node, method int, args godot.Args) {
	if node == l.world && method == l.snapshot {
		data, _ := args.Bytes()
		l.apply(data)
		return
	}
	group := l.groups[node]
	values, err := args.Values()
	if err != nil || method >= len(group.Methods) || len(values) != len(group.Methods[method].Args) {
		l.broken = fmt.Errorf("call %d of %s does not match the contract: %v, %w", method, group.Name, values, err)
		return
	}
	call := Call{Group: group, Method: group.Methods[method].Name, Args: values}
	if call.is(rpc.Session, "entered") {
		l.view, l.poses = snapshot.NewView(uint8(call.Int(3))), 0
	}
	l.predict(call)
	l.learn(call)
	l.calls = append(l.calls, call)
}

func (l *link) apply(data []byte) {
	if l.view == nil {
		return // it overtook the call that names its epoch
	}
	switch err := l.view.Apply(data); {
	case err == nil:
		l.snapshots++
		if _, err := l.outbox.Reconcile(l.view.Applied, l.view.State); err != nil {
			l.outbox.Enter(nil, nil) // the server has other content
		}
	case !errors.Is(err, snapshot.ErrStale):
		l.broken = err
	}
}

// step sends the input of one step, using buffer for the payload.
func (l *link) step(in movement.Input, buffer []byte) {
	l.outbox.Push(in)
	_ = l.conn.Send(l.world, l.input, l.outbox.Append(buffer, l.view.Ack())) // poll reports a dead connection
}

func (l *link) addTraffic(to *Stats) {
	received, sent := l.conn.Traffic()
	to.Received += received
	to.Sent += sent
}

// playing reports whether the link is ready for inputs.
func (l *link) playing() bool { return l.view != nil && l.world >= 0 }

// seeing reports whether a snapshot of the current zone has been applied.
func (l *link) seeing() bool { return l.view != nil && l.view.Tick() != 0 }
