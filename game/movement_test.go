package game_test

import (
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const movementZones = `
[zones.plain]
name = "Plain"
start = true
spawn = [128, 128]
terrain = { seed = 1, size = 256 }

[zones.sea]
name = "Sea"
spawn = [256, 256]
terrain = { seed = 7, size = 512, height = 48, water = 4 }

[zones.yard]
name = "Yard"
level = "yard.level"
spawn = [0, 0, 0]

[zones.flat]
name = "Flat"
level = "flat.level"
spawn = [0, 0]
`

// movementConfig has a yard with a wall to the east, a kerb of 0.8 m to the west, a
// roof at 2 m to the north and a pool to the south; and the same in 2D.
func movementConfig(table string, setup func(game.Setup)) gametest.Config {
	v := leveltest.V
	yard := new(leveltest.Builder).Floor(30).Box(v(4, 0, -30), v(4.05, 9, 30)).Box(v(-30, 0, -30), v(-4, 0.8, 30)).
		Box(v(-4, 2, -30), v(4, 2.2, -4)).Water(v(-4, 0, 10), v(4, 6, 30))
	flat := new(leveltest.Builder).Floor(30).Water(v(-4, -1, 10), v(4, 1, 30))
	flat.PixelsPerMetre = 32
	return gametest.Config{Plugins: []game.Plugin{plugin("test", setup)}, Content: fstest.MapFS{
		"zones.toml": {Data: []byte(movementZones)}, "movement.toml": {Data: []byte(table)},
		"yard.level": {Data: yard.Bytes()}, "flat.level": {Data: flat.Bytes()},
	}}
}

var east, west, north, south = game.Vec3{X: 1}, game.Vec3{X: -1}, game.Vec3{Z: -1}, game.Vec3{Z: 1}

func TestProfilesSayHowFarInputsGo(t *testing.T) {
	type hold struct {
		steps int
		input gametest.Input
	}
	walk := func(steps int, way game.Vec3) hold { return hold{steps, gametest.Input{Direction: way}} }
	jump, rest := hold{1, gametest.Input{Jump: true}}, func(steps int) hold { return hold{steps: steps} }
	dash := func(steps int) hold { return hold{steps, gametest.Input{Direction: east, Dash: true}} }
	const up = 1.05 // the top of a jump, after 6 steps
	deep, pool := &game.Vec3{X: 10, Z: 10}, &game.Vec3{Z: 15}
	for name, c := range map[string]struct {
		table, zone string
		from        *game.Vec3
		holds       []hold
		want        game.Vec3
	}{
		"no content":           {"", "", nil, []hold{walk(20, east), dash(20)}, game.Vec3{X: 10}},
		"walk_speed":           {"walk_speed = 7.5\ntick_rate = 20", "", nil, []hold{walk(20, east)}, game.Vec3{X: 7.5}},
		"sprint keeps up":      {"walk_speed = 12", "", nil, []hold{{20, gametest.Input{Direction: east, Sprint: true}}}, game.Vec3{X: 12}},
		"acceleration":         {"acceleration = 10", "", nil, []hold{walk(10, east)}, game.Vec3{X: 1.375}},
		"and braking":          {"acceleration = 10", "", nil, []hold{walk(10, east), rest(20)}, game.Vec3{X: 2.5}},
		"a wall stops a run":   {"acceleration = 10", "yard", nil, []hold{walk(40, east), walk(10, west)}, game.Vec3{X: 3.599 - 1.375}},
		"no air control":       {"air_control = 0", "", nil, []hold{{1, gametest.Input{Direction: east, Jump: true}}, walk(5, west)}, game.Vec3{X: 1.5, Y: up}},
		"a single jump":        {"", "", nil, []hold{jump, rest(5), jump, rest(5)}, game.Vec3{Y: 0.3}},
		"a double jump":        {"air_jumps = 1", "", nil, []hold{jump, rest(5), jump, rest(5)}, game.Vec3{Y: 2 * up}},
		"no third":             {"air_jumps = 1", "yard", nil, []hold{jump, rest(5), jump, rest(5), jump, rest(5)}, game.Vec3{Y: up + 0.3}},
		"holding is one jump":  {"air_jumps = 1", "", nil, []hold{{12, jump.input}}, game.Vec3{Y: 0.3}},
		"dashes":               {"walk_speed = 0\ndash_speed = 20", "", nil, []hold{rest(20), dash(41)}, game.Vec3{X: 9}},
		"no dash on entering":  {"walk_speed = 0\ndash_speed = 20", "", nil, []hold{dash(20)}, game.Vec3{}},
		"a dash meets a wall":  {"dash_speed = 50", "yard", nil, []hold{rest(20), dash(5)}, game.Vec3{X: 3.599}},
		"a dash in 2D":         {"dash_speed = 20\nair_jumps = 1\nfly_speed = 9", "flat", nil, []hold{rest(20), dash(4), jump}, game.Vec3{X: 4}},
		"a kerb is a wall":     {"", "yard", nil, []hold{walk(20, west)}, game.Vec3{X: -3.599}},
		"step_height":          {"step_height = 0.85", "yard", nil, []hold{walk(20, west)}, game.Vec3{X: -5, Y: 0.8}},
		"body_radius":          {"body_radius = 0.9", "yard", nil, []hold{walk(20, east)}, game.Vec3{X: 3.099}},
		"under a roof":         {"", "yard", nil, []hold{walk(20, north)}, game.Vec3{Z: -5}},
		"body_height":          {"body_height = 3", "yard", nil, []hold{walk(20, north)}, game.Vec3{Z: -3.599}},
		"swimming":             {"swim_speed = 2", "sea", deep, []hold{walk(20, east), walk(20, game.Vec3{Y: -1})}, game.Vec3{X: 2}},
		"hopping is swimming":  {"swim_speed = 2", "sea", deep, []hold{{26, gametest.Input{Direction: east, Sprint: true, Jump: true}}, rest(20)}, game.Vec3{X: 2.6}},
		"and so in a level":    {"swim_speed = 2", "yard", pool, []hold{{40, gametest.Input{Direction: south, Sprint: true, Jump: true}}, rest(30)}, game.Vec3{Z: 4}},
		"swimming in 2D":       {"swim_speed = 2\ndive = true", "flat", pool, []hold{walk(20, south), walk(20, game.Vec3{Y: -1})}, game.Vec3{Z: 2}},
		"diving":               {"swim_speed = 2\ndive = true", "yard", pool, []hold{walk(20, game.Vec3{Y: -1})}, game.Vec3{Y: -2}},
		"to the sea bed":       {"swim_speed = 2\ndive = true", "sea", deep, []hold{walk(60, game.Vec3{Y: -1})}, game.Vec3{Y: -3}},
		"and drifting back up": {"dive = true", "yard", pool, []hold{walk(10, game.Vec3{Y: -1}), rest(90)}, game.Vec3{}},
		"flying":               {"fly_speed = 10", "yard", nil, []hold{{10, jump.input}, walk(10, west), rest(40)}, game.Vec3{X: -5, Y: 5}},
		"not out of the world": {"fly_speed = 50", "yard", nil, []hold{{40, jump.input}, walk(40, west)}, game.Vec3{X: -30, Y: 59}},
		"and landing":          {"fly_speed = 10", "", nil, []hold{{10, jump.input}, walk(20, game.Vec3{Y: -1}), walk(20, east)}, game.Vec3{X: 5}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := gametest.New(t, movementConfig("[movement]\n"+c.table, nil))
			ann := w.Join(gametest.Character{Name: "Ann", Zone: c.zone, Position: c.from})
			start := ann.Player().Position()
			for _, h := range c.holds {
				ann.Hold(h.input)
				w.Advance(time.Duration(h.steps) * game.Tick)
			}
			equal(t, ann.Player().Position().Sub(start), c.want)
		})
	}
}

func TestMistakesInMovementNameTheirLine(t *testing.T) {
	for table, want := range map[string]string{
		"[movement]\nwalk_sped = 3":                   "movement.toml:2: movement.walk_sped is an unknown key",
		"[movement]\ngravity = nan":                   "movement.toml:2: movement.gravity must be a finite number",
		"[movement]\ntick_rate = 30":                  "movement.toml:2: movement.tick_rate must be at most 20",
		"[movement]\nprofiles = 3":                    "movement.toml:2: movement.profiles must be a table",
		"\n[movement.profiles.ox]\nbody_radius = 1.2": "movement.toml:2: movement.profiles.ox has a body_height of 1.8, which must be at least twice",
		"[movement.profiles.ox]\nfly_speed = 51":      "movement.toml:2: movement.profiles.ox.fly_speed must be at most 50",
		"\n[movement.profiles.ox.moves.hop]":          "movement.toml:2: movement.profiles.ox.moves.hop is a move that no plugin defines",
	} {
		failsWith(t, gametest.Check(movementConfig(table, nil)), want)
	}
}

func TestAProfileIsGivenOnlyWhereItFits(t *testing.T) {
	config := movementConfig("[movement]\ngravity = 10\n[movement.profiles.mounted]\nwalk_speed = 10\nbody_radius = 1\nbody_height = 3", nil)
	config.Content.(fstest.MapFS)["other.toml"] = &fstest.MapFile{Data: []byte("[movement.profiles.ghost]\nfly_speed = 3")}
	w := gametest.New(t, config)
	ann := w.Join(gametest.Character{Name: "Ann", Zone: "yard", Position: &game.Vec3{Z: -9}})
	p := ann.Player()
	failsWith(t, p.SetMovement("horse"), "[movement.profiles.horse]")
	equal[error](t, p.SetMovement("mounted"), game.ErrNoRoom)
	equal(t, p.SetMovement("ghost"), nil)

	ox := spawn(t, p.Zone(), "Ox", game.Vec3{X: 3.5})
	for _, e := range []game.Entity{p, ox} {
		equal(t, e.Teleport(game.Vec3{X: 3.5}), nil)
		equal(t, e.SetMovement("mounted"), nil)
		equal(t, e.Movement(), "mounted")
	}
	ann.Walk(south)
	ox.Walk(game.Vec3{X: 9}, 5)
	w.Advance(500 * time.Millisecond)
	equal(t, []game.Vec3{p.Position(), ox.Position()}, []game.Vec3{{X: 2.999, Z: 5}, {X: 2.999}})
}

func TestHoppingKeepsNoSpeedThatHasBeenTakenAway(t *testing.T) {
	const table = "[movement]\nsprint_speed = 5\nacceleration = 10\nair_control = 0\n[movement.profiles.mounted]\nwalk_speed = 20"
	for name, slow := range map[string]func(game.Player) error{
		"a slow":      func(p game.Player) error { return p.ModifySpeed("frost", 0.25, 0) },
		"dismounting": func(p game.Player) error { return p.SetMovement("") },
	} {
		t.Run(name, func(t *testing.T) {
			w := gametest.New(t, movementConfig(table, nil))
			ann := w.Join(gametest.Character{Name: "Ann"})
			p := ann.Player()
			equal(t, p.SetMovement("mounted"), nil)
			ann.Walk(east)
			w.Advance(2 * time.Second)
			ann.Hold(gametest.Input{Direction: east, Jump: true})
			equal(t, slow(p), nil)
			from := p.Position().X
			w.Advance(2 * time.Second)
			equal(t, p.Position().X-from, 10)
		})
	}
}

func TestNeitherALoginNorAnotherProfileShortensTheCooldownOfADash(t *testing.T) {
	const table = "[movement]\nwalk_speed = 0\n[movement.profiles.rogue]\ndash_speed = 20\ndash_cooldown = '10s'\n" +
		"[movement.profiles.hare]\ndash_speed = 5\ndash_cooldown = '3s'"
	w := gametest.New(t, movementConfig(table, nil))
	ann := w.Join(gametest.Character{Name: "Ann"})
	dashes := func(profile string, seconds int) (metres float64) {
		from := ann.Player().Position().X
		equal(t, ann.Player().SetMovement(profile), nil)
		ann.Hold(gametest.Input{Direction: east, Dash: true})
		w.Advance(time.Duration(seconds) * time.Second)
		return ann.Player().Position().X - from
	}
	equal(t, []float64{dashes("rogue", 9), dashes("rogue", 2)}, []float64{0, 4})
	ann.Rejoin()
	equal(t, []float64{dashes("rogue", 2), dashes("hare", 2)}, []float64{0, 1})
	equal(t, []float64{dashes("", 1), dashes("rogue", 7), dashes("rogue", 2)}, []float64{0, 0, 4})
}

func TestCase38ModifiersStackByNameAndEndByThemselves(t *testing.T) {
	var wolf game.Entity
	w := world(t, func(s game.Setup) {
		s.System("walk", func(game.Zone) { wolf.Navigate(game.Vec3{X: 250, Z: 128}, 5) })
	})
	ann := w.Join(gametest.Character{Name: "Ann"})
	wolf = spawn(t, w.Zone(""), "Wolf", ann.Player().Position())
	ann.Walk(east)
	both := []game.Entity{ann.Player(), wolf}
	for _, e := range both {
		equal(t, e.ModifySpeed("frost", 0.1, time.Hour), nil)
		equal(t, e.ModifySpeed("frost", 0.5, 4*time.Second), nil)
		equal(t, e.ModifySpeed("root", 0, 3*time.Second), nil)
		equal(t, e.ModifySpeed("boots", 1.2, 0), nil)
		failsWith(t, e.ModifySpeed("bad", math.NaN(), 0), "from 0 to 4")
	}
	for second, want := range []float64{0, 0, 0, 3, 6, 5} {
		from := []float64{both[0].Position().X, both[1].Position().X}
		w.Advance(time.Second)
		for i, e := range both {
			equal(t, e.Position().X-from[i], want)
			if second == 4 {
				e.RestoreSpeed("boots")
			}
		}
	}
}

func TestCase38ARootStopsAGamesOwnMoveButNotItsTimer(t *testing.T) {
	var steps float64
	w := gametest.New(t, movementConfig("[movement.moves.blink]", func(s game.Setup) {
		s.DefineMove("blink", func(m *game.MoveStep) {
			m.VX = float64(m.Input) + m.DirectionX
			m.State[0]++
			steps = m.State[0]
		})
	}))
	ann := w.Join(gametest.Character{Name: "Ann"})
	p := ann.Player()
	from, before := p.Position(), steps
	equal(t, p.ModifySpeed("root", 0, time.Second), nil)
	ann.Hold(gametest.Input{Direction: east, Moves: map[string]int8{"blink": 9}})
	w.Advance(2 * time.Second)
	equal(t, []float64{p.Position().X - from.X, steps - before}, []float64{10, 40})
}

func TestPushesMoveAnyEntityAndWallsStopThem(t *testing.T) {
	for zone, want := range map[string]float64{"plain": 6, "yard": 3.599} {
		w := gametest.New(t, movementConfig("", nil))
		ann := w.Join(gametest.Character{Name: "Ann", Zone: zone})
		start := ann.Player().Position()
		for _, e := range []game.Entity{ann.Player(), spawn(t, w.Zone(zone), "Wolf", start)} {
			failsWith(t, e.Push(game.Vec3{X: math.NaN()}, time.Second), "the most is 50")
			failsWith(t, e.Push(east, 0), "must last")
			equal(t, e.Push(game.Vec3{X: 20, Y: 7}, 300*time.Millisecond), nil)
			ann.Walk(west)
			for range 6 {
				e.Walk(start.Add(game.Vec3{X: -9}), 5)
				w.Step()
			}
			ann.Walk(game.Vec3{})
			equal(t, e.Position().Sub(start), game.Vec3{X: want, Y: 1.05})
			w.Advance(time.Second)
			equal(t, e.Position().Sub(start), game.Vec3{X: want})
		}
	}
}

func TestARefusedActionIsNamedToTheClient(t *testing.T) {
	var taken []string
	w := world(t, func(s game.Setup) {
		s.HandleAction("cast", func(_ game.Player, a *game.InputAction) error {
			if a.Target == nil {
				return game.Deny("Choose a target.")
			}
			return nil
		})
		game.Before(s, func(_ game.Zone, a *game.InputAction) error {
			if string(a.Data) == "stunned" {
				return game.ErrRefused
			}
			return nil
		})
		game.On(s, func(_ game.Zone, a *game.InputAction) { taken = append(taken, string(a.Data)) })
	})
	ann := w.Join(gametest.Character{Name: "Ann"})
	for _, a := range []gametest.Action{
		{Name: "cast"}, {Name: "cast", Target: ann.Player(), Data: []byte("heal")}, {Name: "cast", Data: []byte("stunned")}, {Name: "unheard of"},
	} {
		_ = ann.Act(a)
	}
	var refused [][]any
	for _, call := range ann.Calls(rpc.World) {
		refused = append(refused, call.Args)
	}
	equal(t, refused, [][]any{{int64(1), "Choose a target."}, {int64(3), ""}, {int64(4), ""}})
	equal(t, taken, []string{"heal"})
	equal(t, ann.Told(), []string{"Choose a target."})
}
