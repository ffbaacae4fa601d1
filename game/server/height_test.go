package server

import (
	"maps"
	"math"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// withTower adds a zone with floors at heights of 0, 4 and 8, whose spawn point is on
// the middle one. A portal in the zone "gate" leads to the top.
func (r *realm) withTower(cfg *Config) {
	v := leveltest.V
	tower := new(leveltest.Builder).Floor(10).Box(v(-10, 3.75, -10), v(10, 4, 10)).Box(v(-10, 7.75, -10), v(10, 8, 10)).
		Marker(level.Marker{Kind: level.Spawn, Name: "hall", Position: v(0, 4, 0)}).
		Marker(level.Marker{Kind: level.Place, Name: "top", Position: v(-5, 8, -3)})
	files := maps.Clone(testContent)
	files["tower.level"] = &fstest.MapFile{Data: tower.Bytes()}
	files["tower.toml"] = &fstest.MapFile{Data: []byte(`
zones.tower = { name = "Tower", level = "tower.level" }
zones.gate = { name = "Gate", spawn = [32, 32], terrain = { size = 64, height = 6, water = 0, trees = 0 }, portals = [{ name = "Up", at = [38, 32], to = "tower", arrive = "top" }] }
`)}
	cfg.Game = must(Load(Source{Plugins: []game.Plugin{chat.Plugin(), r.probe.plugin()}, Content: files, Log: cfg.Log}))(r.t)
}

// savedAt waits until the only character is saved in a zone, at a position.
func (r *realm) savedAt(want string) {
	r.t.Helper()
	apptest.Eventually(r.t, "the character is saved at "+want, func() bool {
		return query[string](r, `SELECT concat_ws(' ', zone, round(x::numeric), round(y::numeric), round(z::numeric)) FROM characters`) == want
	})
}

func TestATeleportTakesAHeightOrAMarkerOrFindsTheFloor(t *testing.T) {
	for name, applied := range map[string]string{"online": "Applied in the game.", "offline": "Applied to the saved character."} {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t)
			r.start(r.withTower)
			id := r.enrol(1)[0]
			if name == "online" {
				r.join(id)
			}
			for _, test := range []struct {
				to   command.Place
				want string
			}{
				{command.Place{Zone: "tower", X: -2, Z: -7}, "tower -2 4 -7"},
				{command.Place{X: -2, Y: new(0.0), Z: -7}, "tower -2 0 -7"},
				{command.Place{X: -2, Y: new(9.0), Z: -7}, "tower -2 8 -7"},
				{command.Place{Marker: "top"}, "tower -5 8 -3"},
			} {
				r.expect(command.Edit{CharacterID: id.CharacterID, Place: &test.to}, command.Done, applied)
				r.savedAt(test.want)
			}
		})
	}
}

func TestUpstairsStaysUpstairsBetweenNodes(t *testing.T) {
	r := newRealm(t)
	a := r.start(r.withTower)
	id := r.enrol(1)[0]
	r.expect(command.Edit{CharacterID: id.CharacterID, Place: &command.Place{Zone: "gate", Spawn: true}}, command.Done, "Applied to the saved character.")
	c := r.join(id)
	b := r.start(r.withTower) // the less loaded, so it gets the tower
	onTop := func(after string, s *running) {
		t.Helper()
		r.check(c.Until(r.ctx, func() bool { return on(c, s) && c.State().Zone == "tower" }))
		if at := c.State().Position; math.Abs(at.Y-8) > 0.05 {
			t.Fatalf("after %s the player is at %v", after, at)
		}
	}

	c.Walk(1, 0)
	r.check(c.Until(r.ctx, func() bool { return c.State().Zone == "tower" }))
	c.Walk(0, 0)
	onTop("a portal to another node", b)

	r.expect(command.Drain{NodeID: b.current.Load().member.ID}, command.Done, "Moved 1 player to other nodes.")
	onTop("a drain", a)

	pass := r.pass(id, a)
	r.check(c.Until(r.ctx, func() bool {
		ticket, err := a.current.Load().signer.Verify(c.State().Ticket)
		return err == nil && ticket.Fence == a.current.Load().sessions.Of(id.CharacterID)[0].Fence()
	}))
	pass.Token = c.State().Ticket
	c = r.joinWith(pass, bots.Options{})
	onTop("a resume", a)

	c.Close()
	r.awaitOnline(0)
	c = r.join(id)
	onTop("a new login", a)
}

func TestAnEditBetweenTwoNodesOutlivesTheTicket(t *testing.T) {
	for name, test := range map[string]struct {
		edit command.Edit
		zone string
		x    float64
	}{
		"a teleport wins":      {command.Edit{Place: &command.Place{Zone: "hut", X: 20, Z: 21}}, "hut", 20},
		"a grant moves nobody": {command.Edit{Grant: map[string]int64{"gold": 1}}, "cave", 30},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t)
			id := r.enrol(1)[0]
			_, from, pass := r.stall(id)
			n := from.current.Load()
			n.sessions.Of(id.CharacterID)[0].Yield(must(n.signer.Verify(pass.Token))(t).ID) // as the other node would ask
			r.awaitOnline(0)

			test.edit.CharacterID = id.CharacterID
			r.expect(test.edit, command.Done, "Applied to the saved character.")
			if got := r.joinWith(pass, bots.Options{}).State(); got.Zone != test.zone || got.Position.X != test.x {
				t.Errorf("the ticket leads to %s at %v", got.Zone, got.Position)
			}
		})
	}
}
