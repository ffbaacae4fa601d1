package gametest

import (
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// How far in the past the addon draws those nearby, and those beyond [game.NearRange].
const nearDelay, farDelay = 125 * time.Millisecond, 275 * time.Millisecond

// An Input is the controls that a client holds.
type Input struct {
	// Direction is where to go, at full speed. Its Y counts while flying or diving.
	Direction          game.Vec3
	Sprint, Jump, Dash bool
	// Moves has the input of the game's own moves, by name.
	Moves map[string]int8
}

// Hold is [Client.Walk] with all the controls.
func (c *Client) Hold(controls Input) {
	c.world.t.Helper()
	c.Walk(controls.Direction)
	in := &c.connection.input
	in.Steer(geom.Vec(controls.Direction), controls.Sprint, controls.Jump, controls.Dash)
	for name, value := range controls.Moves {
		i := slices.Index(c.world.runtime.Content().Movement.Moves, name)
		if i < 0 {
			c.world.t.Fatalf("no movement profile has the move %q", name)
		}
		in.Moves[i] = value
	}
}

// An Action is what a client does between two steps. Only Name is needed.
type Action struct {
	Name   string
	Aim    game.Vec3
	Target game.Entity
	Data   []byte
}

// Act runs an action's handler at once, and returns why it was refused, or nil. The
// client saw the world [Character.RTT] and 125 ms ago, as the addon would have, and
// those beyond [game.NearRange] 150 ms before that.
func (c *Client) Act(action Action) error {
	c.world.t.Helper()
	l := c.connection
	l.actions++
	a := &movement.Action{ID: l.actions, Name: action.Name, Aim: geom.Vec(action.Aim), Data: action.Data}
	a.View = c.player.View(l.RTT()+nearDelay, l.RTT()+farDelay)
	if action.Target != nil {
		a.Target = uint32(action.Target.ID())
	}
	if !a.Valid() {
		c.world.t.Fatalf("no client could send %+v: its aim must be finite, and its name and data at most %d bytes", action, movement.MaxActionData)
	}
	if !c.Online() || !l.Open() {
		return game.ErrGone
	}
	return c.player.Act(a)
}

func (l *connection) Refused(action uint32, message string) {
	l.Call(rpc.World, zone.MethodID(rpc.World, "refused"), []any{int64(action), message})
}
