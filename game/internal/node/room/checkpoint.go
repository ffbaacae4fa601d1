package room

import (
	"context"
	"errors"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// readingsPerSave bounds the players of a room whose stats one checkpoint reads, since
// reading thousands would make the tick late. In a larger crowd they take turns.
const readingsPerSave = 250

// A Checkpoint is a copy of all that is to be saved of a room.
type Checkpoint struct {
	Characters []cluster.Save

	room  *Room
	state []byte // nil unless the room owns the zone's state
}

// Checkpoints returns one for each room that answers before ctx ends.
func (m *Manager) Checkpoints(ctx context.Context) []Checkpoint {
	return m.checkpoints(ctx, m.All()...)
}

func (m *Manager) checkpoints(ctx context.Context, rooms ...*Room) []Checkpoint {
	return callAll(ctx, rooms, func(r *Room, reply func(Checkpoint)) {
		c := Checkpoint{room: r, Characters: make([]cluster.Save, len(r.Zone.Players()))}
		turns := len(c.Characters)/readingsPerSave + 1
		for i, player := range r.Zone.Players() {
			p, saved := player.(*zone.Player), (*zone.Player).SavedWithoutReadings
			if (i+r.checkpoints)%turns == 0 {
				saved = (*zone.Player).Saved
			}
			c.Characters[i] = cluster.Save{Lease: p.Client().(Client).Lease(), State: StateOf(r.Key, saved(p))}
		}
		r.checkpoints++
		if r.ownsState() {
			c.state = r.Zone.SavedState()
			r.savedLast = m.draining.Load()
		}
		reply(c)
	})
}

// SaveZone writes the plugin state in c, if its room still owns that.
func (m *Manager) SaveZone(ctx context.Context, c Checkpoint) error { return m.saveZone(ctx, c, false) }

// saveZone is SaveZone, after which the room owns no state if last is set.
func (m *Manager) saveZone(ctx context.Context, c Checkpoint, last bool) error {
	r := c.room
	r.saving.Lock()
	defer r.saving.Unlock()
	var err error
	if c.state != nil && r.ownsState() {
		err = m.Cluster.SaveZone(ctx, r.Copy.ID, c.state)
	}
	if last && err == nil || errors.Is(err, cluster.ErrFenced) {
		r.vacated.Store(true)
		return nil
	}
	return err
}

// StateOf turns a character in a zone into its row.
func StateOf(at Key, s zone.Saved) cluster.State {
	return cluster.State{
		Zone: at.Zone, Instance: at.Instance, Placed: s.Placed,
		X: s.Position.X, Y: s.Position.Y, Z: s.Position.Z, Yaw: s.Yaw,
		Health: int32(s.Stats.Health), Level: int32(s.Stats.Level), Experience: s.Stats.Experience,
		Choices: s.Choices, Readings: s.Readings, Plugins: s.State, Version: s.StateVersion,
	}
}

// SavedOf is the reverse of [StateOf].
func SavedOf(s cluster.State) zone.Saved {
	return zone.Saved{
		Placed: s.Placed, Position: game.Vec3{X: s.X, Y: s.Y, Z: s.Z}, Yaw: s.Yaw,
		Stats:   game.Stats{Health: int(s.Health), Level: int(s.Level), Experience: s.Experience},
		Choices: s.Choices, Readings: s.Readings, State: s.Plugins, StateVersion: s.Version,
	}
}
