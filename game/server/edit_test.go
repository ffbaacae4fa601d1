package server

import (
	"maps"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/web/admin/action"
)

// withRules is a game whose last level is 3, and whose bags have one slot.
func (r *realm) withRules(c *Config) {
	content := maps.Clone(testContent)
	content["rules.toml"] = &fstest.MapFile{Data: []byte(`
bag.slots = 1
items.sword.name = "Sword"
items.shield.name = "Shield"
levels = { experience = [0, 100, 300], health = [100, 120, 150] }`)}
	c.Game = must(Load(Source{Plugins: []game.Plugin{inventory.Plugin(), combat.Plugin()}, Content: content, Log: c.Log}))(r.t)
}

func TestEditsObeyTheGameOnlineAndOffline(t *testing.T) {
	for name, applied := range map[string]string{"online": "Applied in the game", "offline": "Applied to the saved character"} {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t)
			s := r.start(r.withRules)
			id := r.enrol(1)[0]
			if name == "online" {
				r.joinWith(r.pass(id, nil), bots.Options{})
			}
			expect := func(edit command.Edit, status command.Status, result string) {
				t.Helper()
				edit.CharacterID = id.CharacterID
				r.expect(edit, status, result)
			}

			expect(command.Edit{Level: new(int32(99)), Health: new(int32(999))}, command.Done, applied+", but the game made the level 3, not 99, and the health 150, not 999.")
			expect(command.Edit{Grant: map[string]int64{"sword": 1}, Place: &command.Place{Zone: "cave", X: 28, Z: 33}}, command.Done, applied+".")
			expect(command.Edit{Grant: map[string]int64{"shield": 1}, Level: new(int32(1))}, command.Failed, "Nothing was changed. "+id.Name+"'s bag is full.")
			expect(command.Edit{Place: &command.Place{Zone: "moon"}}, command.Failed, id.Name+` was not moved. There is no zone "moon".`)

			r.check(s.stop())
			const row = `SELECT concat_ws(' ', level, experience, health, zone, x, z, item, played_at IS NOT NULL) FROM characters, holdings`
			if got, want := query[string](r, row), "3 300 150 cave 28 33 sword "+map[string]string{"online": "t", "offline": "f"}[name]; got != want {
				t.Errorf("the database has %q, want %q", got, want)
			}
		})
	}
}

func TestStaffMakeAndDestroyAUniqueItemWhichANodeLoads(t *testing.T) {
	r := newRealm(t)
	r.start(r.withRules)
	id := r.enrol(1)[0]
	give := command.Edit{CharacterID: id.CharacterID, Make: &command.NewUnique{Item: "sword", Properties: map[string]any{"damage": 3}}}
	take := command.Edit{CharacterID: id.CharacterID, Destroy: 1}
	r.expect(give, command.Done, "Applied to the saved character.")
	r.joinWith(r.pass(id, nil), bots.Options{})
	r.expect(give, command.Failed, "Nothing was changed. "+id.Name+"'s bag is full.")
	r.expect(take, command.Done, "Applied in the game.")
	r.expect(take, command.Failed, "Nothing was changed. "+id.Name+" no longer has that item.")
	if got := query[string](r, `SELECT string_agg(u::text, '') FROM unique_items u`); got != `(1,sword,"{""damage"": 3}",,)` {
		t.Errorf("the unique items are %s", got)
	}
}

func TestAnOfflineGrantMovesNobody(t *testing.T) {
	r := newRealm(t)
	tutorial := game.Plugin{ID: "tutorial", Version: "1", Setup: func(s game.Setup) error {
		game.On(s, func(_ game.Zone, e *game.Joined) { _ = e.Player.Travel(game.Destination{Zone: "cave"}) })
		return nil
	}}
	r.start(func(c *Config) {
		c.Game = must(Load(Source{Plugins: []game.Plugin{tutorial}, Content: testContent, Log: c.Log}))(t)
	})
	id := r.enrol(1)[0]
	must(r.pool.Exec(r.ctx, `UPDATE characters SET zone = 'unknown here'`))(t)
	r.expect(command.Edit{CharacterID: id.CharacterID, Grant: map[string]int64{"gold": 1}}, command.Done, "Applied to the saved character.")
	if zone := query[string](r, `SELECT zone FROM characters`); zone != "unknown here" {
		t.Errorf("the edit moved the character to %q", zone)
	}
}

func TestEditsWaitInOrderForAGameServer(t *testing.T) {
	r := newRealm(t)
	id := r.enrol(1)[0]
	var last int64
	for _, gold := range []int64{5, -5, 7} {
		last = must(r.queue(command.Edit{CharacterID: id.CharacterID, Grant: map[string]int64{"gold": gold}, Place: &command.Place{Zone: "cave", Spawn: true}}))(t)
	}
	r.check(command.FinishAnswered(r.ctx, r.pool))
	if got := must(command.Get(r.ctx, r.pool, last))(t); got.Status != command.Queued || got.Result != "Waiting for a game server." {
		t.Errorf("with no server: %+v", got)
	}

	r.start()
	r.start()
	r.outcome(last)
	c := r.join(id)
	if at, gold := c.State(), r.ask(c, "look", "")["gold"]; gold != int64(7) || at.Zone != "cave" || at.Position.X != 30 {
		t.Errorf("%v gold, at %+v", gold, at)
	}
}

func TestAGrantFollowsAHandOver(t *testing.T) {
	r := newRealm(t)
	id := r.enrol(1)[0]
	_, _, pass := r.stall(id)
	grant := must(r.queue(command.Edit{CharacterID: id.CharacterID, Grant: map[string]int64{"gold": 9}}))(t)
	r.order(command.Save{}) // by now the old node has tried it

	c := r.joinWith(pass, bots.Options{})
	if got, gold := r.outcome(grant), r.ask(c, "look", "")["gold"]; got.Status != command.Done || gold != int64(9) {
		t.Errorf("%v gold, after %+v", gold, got)
	}
}

func TestAKickInTheGapOfAHandOverHolds(t *testing.T) {
	r := newRealm(t)
	id, staff := r.enrol(1)[0], r.staff()
	_, from, pass := r.stall(id)
	// The new node has asked for the character, and has yet to claim it.
	from.current.Load().sessions.Of(id.CharacterID)[0].Yield(must(from.signer.Verify(pass.Token))(t).ID)
	r.awaitOnline(0)

	must(action.Kick.Run(r.ctx, staff, 0, action.KickInput{Character: id.Name, Reason: "spam"}))(t)
	if got := r.outcome(query[int64](r, `SELECT max(id) FROM server_commands`)); got.Result != "Disconnected." {
		t.Errorf("the kick: %+v", got)
	}
	if got := r.refusal(pass, bots.Options{}); got.Reason != "kicked" {
		t.Errorf("the client is told %+v", got)
	}
}
