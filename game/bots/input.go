package bots

import (
	"errors"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// An Input is the controls that a client holds.
type Input struct {
	// Direction is where to go, at full speed. Its Y counts while flying or diving.
	Direction          game.Vec3
	Sprint, Jump, Dash bool
	// Moves has the input of each of the game's own moves, in order of name.
	Moves [movement.MaxMoves]int8
}

// Hold is [Client.Walk] with all the controls.
func (c *Client) Hold(controls Input) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.input, c.goal = movement.Toward(controls.Direction.X, controls.Direction.Z), nil
	c.input.Steer(geom.Vec(controls.Direction), controls.Sprint, controls.Jump, controls.Dash)
	c.input.Moves = controls.Moves
}

// An Action is what a client does between two steps. Only Name is needed.
type Action struct {
	Name string
	Aim  game.Vec3
	// Target is an entity's id.
	Target int64
	Data   []byte
}

// Act sends an action with the next input, as of the newest snapshot. If the server
// refuses it, the call World.refused names the id that Act returns.
func (c *Client) Act(action Action) (id int64, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.act(action)
}

func (c *Client) act(action Action) (int64, error) {
	view := c.view()
	if view == nil {
		return 0, errors.New("the client is not in a zone")
	}
	id, ok := c.link.outbox.Act(movement.Action{
		Name: action.Name, Aim: geom.Vec(action.Aim), Target: uint32(action.Target), Data: action.Data,
		View: movement.View{Epoch: view.Ack().Epoch, Tick: view.Tick()},
	})
	if !ok {
		return 0, errors.New("the action is past a limit, or too many are on their way")
	}
	return int64(id), nil
}

// predict keeps the ground under a client that predicts its movement as the addon
// does. That makes a crowd cost the server what players would.
func (l *link) predict(call Call) {
	switch world := l.content; {
	case world == nil:
	case call.is(rpc.Session, "entered"):
		l.outbox.Enter(nil, nil)
		if l.zone = world.Zone(call.String(0)); l.zone != nil {
			l.outbox.Enter(l.zone.Space, world.Movement.Profiles)
		}
	case call.is(rpc.Level, "doors") && l.zone != nil && l.zone.Level != nil:
		var open level.DoorSet
		bits, _ := call.Args[0].([]byte)
		copy(open[:], bits)
		l.outbox.Ground = l.zone.Level.WithDoors(open)
	}
}
