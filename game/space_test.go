package game_test

import (
	"fmt"
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

var v = leveltest.V

// keep is a yard from -20 to 20, cut in two at x = 10 by a wall with a gate. Stairs
// lead up to a gallery, 3 m over the floor. Nothing leads up the pillar.
func keep() *leveltest.Builder {
	return new(leveltest.Builder).Floor(20).
		Box(v(10, 0, -20), v(10.5, 6, -1.5)).Box(v(10, 0, 1.5), v(10.5, 6, 20)).
		Door("gate", v(10, 0, -1.5), v(10.5, 6, 1.5)).
		Stairs(v(-16, 0, -12), v(-10, 3, -8), 12).Box(v(-10, 2.75, -12), v(0, 3, -8)).
		Box(v(-6, 0, 10), v(-3, 2.5, 13)).
		Area("market", v(2, 0, 2), v(6, 2, 6)).Area("gallery", v(-10, 3, -12), v(0, 5, -8)).
		Marker(level.Marker{Kind: level.Spawn, Name: "well", Position: v(0, 0, 4), Yaw: math.Pi / 2}).
		Marker(level.Marker{Kind: level.Place, Name: "balcony", Position: v(-5, 3, -10)}).
		Marker(level.Marker{Kind: level.Portal, Name: "arch", Position: v(-2, 0, -10), Radius: 1})
}

var keepFile = keep().Navigable().Bytes()

const keepZones = `
zones.keep = { name = "Keep", start = true, level = "levels/keep.level", portals = [{ name = "Out", at = "arch", to = "field" }] }
zones.field = { name = "Field", spawn = [16, 16], terrain.size = 64, portals = [{ name = "In", at = [30, 30], to = "keep", arrive = "balcony" }] }
`

func keepContent(zones string, file []byte) fstest.MapFS {
	return fstest.MapFS{"zones.toml": {Data: []byte(zones)}, "levels/keep.level": {Data: file}}
}

func keepWorld(t *testing.T, setup func(game.Setup)) *gametest.World {
	t.Helper()
	return gametest.New(t, gametest.Config{Plugins: []game.Plugin{plugin("test", setup)}, Content: keepContent(keepZones, keepFile)})
}

var balcony = game.Vec3{X: -5, Y: 3, Z: -10}

func TestHeightIsKeptBySavesPortalsAndJourneys(t *testing.T) {
	w := keepWorld(t, nil)
	ann := w.Join(gametest.Character{Name: "Ann"})
	equal(t, ann.Player().Position(), game.Vec3{Z: 4})
	equal(t, ann.Player().Yaw(), math.Pi/2)

	// The portal is on the floor below.
	upstairs := game.Vec3{X: -2, Y: 3, Z: -10}
	equal(t, ann.Player().Teleport(upstairs), nil)
	w.Advance(time.Second)
	w.Restart()
	ann.Rejoin()
	equal(t, ann.Player().Position(), upstairs)

	equal(t, ann.Player().Teleport(game.Vec3{X: -5, Z: -10}), nil)
	w.Step()
	ann.Walk(game.Vec3{X: 1})
	w.Advance(time.Second)
	equal(t, ann.Player().Zone().ID(), "field")
	equal(t, ann.Player().Teleport(game.Vec3{X: 30, Z: 30}), nil)
	w.Advance(time.Second)
	equal(t, ann.Player().Position(), balcony)

	equal(t, ann.Player().Travel(game.Destination{Zone: "keep", Instance: "mine", Marker: "balcony"}), nil)
	w.Settle()
	equal(t, []any{ann.Player().Zone().Instance(), ann.Player().Position()}, []any{"mine", balcony})
	failsWith(t, ann.Player().Travel(game.Destination{Zone: "keep", Marker: "tower"}), `Keep has no marker "tower"`)
	failsWith(t, ann.Player().Teleport(game.Vec3{X: 500}), "is not in Keep, where x runs from -20 to 20")
	failsWith(t, ann.Player().Teleport(game.Vec3{Y: math.NaN()}), "is not in Keep")
}

func TestACharacterSavedInsideANewWallEntersBesideIt(t *testing.T) {
	files := keepContent(keepZones, keepFile)
	w := gametest.New(t, gametest.Config{Content: files})
	ann := w.Join(gametest.Character{Name: "Ann", Position: &game.Vec3{X: 5.5, Z: 15}})
	files["levels/keep.level"].Data = keep().Box(v(3, 0, 10), v(6, 8, 20)).Navigable().Bytes()
	w.Restart()
	ann.Rejoin()
	if at := ann.Player().Position(); at.X < 6.39 || at.Distance(game.Vec3{X: 5.5, Z: 15}) > 2 {
		t.Errorf("Ann entered at %v, not just east of the wall that ends at x = 6", at)
	}
}

func TestAreaEventsPairUp(t *testing.T) {
	var events []string
	w := keepWorld(t, func(s game.Setup) {
		game.On(s, func(_ game.Zone, e *game.AreaEntered) { events = append(events, "+"+e.Area) })
		game.On(s, func(_ game.Zone, e *game.AreaLeft) { events = append(events, "-"+e.Area) })
		game.On(s, func(game.Zone, *game.Left) { events = append(events, "left") })
	})
	ann := w.Join(gametest.Character{Name: "Ann"})
	ann.Walk(game.Vec3{X: 1})
	w.Advance(800 * time.Millisecond)
	equal(t, w.Zone("").InArea(ann.Player(), "market"), true)
	w.Advance(time.Second)
	ann.Walk(game.Vec3{})
	for _, at := range []game.Vec3{{X: -5, Z: -10}, balcony} { // under the gallery, and on it
		_ = ann.Player().Teleport(at)
		w.Step()
	}
	ann.Leave()
	ann.Rejoin()
	w.Step()
	equal(t, events, []string{"+market", "-market", "+gallery", "-gallery", "left", "+gallery"})
}

func TestDoors(t *testing.T) {
	var changes []game.DoorChanged
	w := keepWorld(t, func(s game.Setup) {
		game.On(s, func(_ game.Zone, e *game.DoorChanged) { changes = append(changes, *e) })
	})
	z, west, east := w.Zone(""), game.Vec3{X: 8}, game.Vec3{X: 14}
	ann := w.Join(gametest.Character{Name: "Ann", Position: &west})
	told := func() (sets []string) {
		for _, call := range ann.Calls(rpc.Level) {
			sets = append(sets, fmt.Sprint(call.Args[0]))
		}
		return sets
	}
	equal(t, told(), []string{"[0]"})
	ann.Walk(game.Vec3{X: 1})
	w.Advance(time.Second)
	hit, blocked := z.Ray(game.Vec3{Y: 1}, game.Vec3{X: 20, Y: 1})
	_, err := z.Path(west, east)
	equal(t, []any{hit, blocked, z.LineOfSight(west, east), err}, []any{game.Vec3{X: 10, Y: 1}, true, false, game.ErrNoPath})
	if x := ann.Player().Position().X; x > 9.61 {
		t.Errorf("Ann is at x = %g, in the closed gate", x)
	}

	for _, open := range []bool{true, true, false, true} {
		equal(t, z.SetDoor("gate", open), nil)
	}
	w.Advance(time.Second)
	equal(t, len(changes), 3)
	equal(t, told(), []string{"[1]"})
	path, err := z.Path(west, east)
	equal(t, []any{z.DoorOpen("gate"), z.LineOfSight(west, east), err, path[len(path)-1]}, []any{true, true, nil, east})
	if x := ann.Player().Position().X; x < 12 {
		t.Errorf("Ann is at x = %g, not through the open gate", x)
	}

	crate := spawn(t, z, "Crate", game.Vec3{X: 10.2})
	equal(t, z.SetDoor("gate", false), nil)
	if at := crate.Position(); at.X > 9.61 && at.X < 10.89 || at.Y != 0 {
		t.Errorf("the gate closed on the crate, at %v", at)
	}
	failsWith(t, z.SetDoor("hatch", true), `no door "hatch"`)

	// Each copy has its own doors.
	equal(t, z.SetDoor("gate", true), nil)
	equal(t, ann.Player().Travel(game.Destination{Zone: "keep", Instance: "mine"}), nil)
	w.Settle()
	equal(t, ann.Player().Zone().DoorOpen("gate"), false)
}

func TestWhatFallsOutOfTheWorldIsPutBack(t *testing.T) {
	var fell []string
	w := keepWorld(t, func(s game.Setup) {
		game.On(s, func(_ game.Zone, e *game.Fell) { fell = append(fell, e.Entity.Name()) })
	})
	ann := w.Join(gametest.Character{Name: "Ann", Position: &game.Vec3{Z: 19}})
	sheep := spawn(t, w.Zone(""), "Sheep", game.Vec3{X: 2, Z: 19})
	ann.Walk(game.Vec3{Z: 1})
	for range 15 {
		sheep.Walk(game.Vec3{X: 2, Z: 30}, 5)
		w.Step()
	}
	ann.Walk(game.Vec3{})
	w.Advance(10 * time.Second)
	equal(t, len(fell), 2)
	for _, e := range []game.Entity{ann.Player(), sheep} {
		if at := e.Position(); at.Y < -0.5 || at.Z < 19 || at.Z > 20.5 {
			t.Errorf("%s is at %v, not back at the edge", e.Name(), at)
		}
	}
}

// navigate steps until e has stopped moving, and returns why.
func navigate(w *gametest.World, e game.Entity, goal game.Vec3) game.Progress {
	for range 600 {
		if progress := e.Navigate(goal, 5); progress != game.Moving {
			return progress
		}
		w.Step()
	}
	return game.Moving
}

func TestNavigate(t *testing.T) {
	w := keepWorld(t, nil)
	z := w.Zone("")
	dog := spawn(t, z, "Dog", game.Vec3{X: -5, Z: -10})
	equal(t, navigate(w, dog, balcony), game.Arrived)
	if dog.Position().Distance(balcony) > 0.2 {
		t.Errorf("the dog is at %v, not upstairs", dog.Position())
	}
	equal(t, navigate(w, dog, game.Vec3{X: -4.5, Y: 2.5, Z: 11.5}), game.Unreachable)
	beyond := game.Vec3{X: 15, Z: 15}
	equal(t, navigate(w, dog, beyond), game.Unreachable)
	equal(t, z.SetDoor("gate", true), nil)
	w.Advance(time.Second)
	equal(t, navigate(w, dog, beyond), game.Arrived)
	equal(t, dog.Navigate(game.Vec3{X: math.NaN()}, 5), game.Unreachable)

	// The island has paths too.
	cat := spawn(t, w.Zone("field"), "Cat", game.Vec3{X: 5, Z: 5})
	equal(t, navigate(w, cat, game.Vec3{X: 20, Y: 7, Z: 9}), game.Arrived)
}

func TestPathFindingHasABudgetAndStarvesNobody(t *testing.T) {
	w := keepWorld(t, nil)
	z, start := w.Zone(""), game.Vec3{X: 5, Z: 15}
	searches := 0
	for ; searches < 1e6; searches++ {
		if _, err := z.Path(start, balcony); err != nil {
			equal[error](t, err, game.ErrBusy)
			break
		}
	}
	var pack []game.Entity
	for range 3 * searches {
		pack = append(pack, spawn(t, z, "Dog", start))
	}
	waiting := func() (count int) {
		for _, dog := range pack {
			if dog.Navigate(balcony, 5); dog.Position() == start {
				count++
			}
		}
		w.Step()
		return count
	}
	equal(t, waiting(), len(pack))
	if n := waiting(); n < searches || n == len(pack) {
		t.Errorf("%d of %d dogs wait after one tick, in which there is room for %d searches", n, len(pack), searches)
	}
	waiting()
	waiting()
	equal(t, waiting(), 0)
}

func TestMistakesAboutLevels(t *testing.T) {
	for zone, want := range map[string]string{
		`level = "levels/kep.level"`:                           `zones.a.level names "levels/kep.level", which is not among the content folder's levels; expected one of: levels/keep.level`,
		`level = "../keep.level"`:                              "zones.a.level must be a path inside the content folder",
		`level = "zones.toml"`:                                 "zones.a.level cannot be loaded: ",
		`level = "levels/keep.level", terrain.size = 64`:       "zones.a.level stands in for terrain",
		`level = "levels/keep.level", spawn = "wel"`:           `zones.a.spawn names the marker "wel", which is not in levels/keep.level; expected one of: `,
		`level = "levels/keep.level", spawn = [-4.5, 0, 11.5]`: "zones.a.spawn is inside something solid in a",
		`level = "levels/keep.level", spawn = [900, 0, 0]`:     "zones.a.spawn is outside a",
		`level = "levels/keep.level", spawn = [1]`:             "zones.a.spawn must have 2 or 3 values, not 1",
		`level = "levels/keep.level", spawn = 4`:               "zones.a.spawn must be [x, z], [x, y, z] or a marker's name, not 4",
		`spawn = "well"`:                                       `zones.a.spawn names the marker "well", but a has no level`,
	} {
		failsWith(t, gametest.Check(gametest.Config{Content: keepContent(`zones.a = { name = "A", `+zone+` }`, keepFile)}), "zones.toml:1: "+want)
	}
	const plain = `zones.a = { name = "A", level = '.\levels\keep.level' }`
	equal(t, gametest.Check(gametest.Config{Content: keepContent(plain, keepFile)}), nil)
	failsWith(t, gametest.Check(gametest.Config{Content: keepContent(plain, keepFile[:200])}), "cut short")
	failsWith(t, gametest.Check(gametest.Config{Content: keepContent(plain, new(leveltest.Builder).Floor(5).Bytes())}), "has no spawn point")
}
