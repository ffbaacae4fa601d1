package game_test

import (
	"math"
	"os"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func launch(t testing.TB, z game.Zone, p game.Projectile) game.Entity {
	t.Helper()
	e, err := z.Launch(p)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func target(t *testing.T, z game.Zone, name string, at game.Vec3) game.Entity {
	t.Helper()
	e := spawn(t, z, name, at)
	equal(t, e.SetHitbox(game.Hitbox{Radius: 0.5, Height: 2}), nil)
	return e
}

type landing struct {
	At      game.Vec3
	Target  string
	Blocked bool
}

// shoot returns where a projectile ends, having checked that it ends once and is removed.
func shoot(t *testing.T, w *gametest.World, p game.Projectile) (end landing) {
	t.Helper()
	calls := 0
	p.Done = func(impact *game.Impact) {
		calls++
		if end = (landing{At: impact.Position, Blocked: impact.Blocked}); impact.Target != nil {
			end.Target = impact.Target.Name()
		}
	}
	e := launch(t, w.Zone("keep"), p)
	w.Advance(6 * time.Second)
	equal(t, []any{calls, e.Present(), e.Position()}, []any{1, false, end.At})
	return end
}

func TestWhereProjectilesEnd(t *testing.T) {
	impacts := 0
	w := keepWorld(t, func(s game.Setup) { game.On(s, func(game.Zone, *game.Impact) { impacts++ }) })
	z := w.Zone("keep")
	ann := w.Join(gametest.Character{Name: "Ann", Position: &game.Vec3{Z: 16}}).Player()
	horse := target(t, z, "horse", ann.Position())
	equal(t, ann.AttachTo(horse, game.Vec3{}), nil)
	spawn(t, z, "loot", game.Vec3{X: 2, Z: 16})
	target(t, z, "far", game.Vec3{X: 6, Z: 16})
	target(t, z, "near", game.Vec3{X: 4, Z: 16})
	target(t, z, "behind the wall", game.Vec3{X: 11, Z: 8})

	at := func(x, y, z float64) game.Vec3 { return game.Vec3{X: x, Y: y, Z: z} }
	fast, asked := at(200, 0, 0), ""
	cases := map[string]struct {
		game.Projectile
		want landing
	}{
		"the nearest of one step": {game.Projectile{Owner: ann, From: at(0, 1, 16), Velocity: fast}, landing{at(3.5, 1, 16), "near", false}},
		"a player":                {game.Projectile{From: at(-3, 1, 16), Velocity: fast, Hits: func(e game.Entity) bool { return e != horse }}, landing{at(-0.4, 1, 16), "Ann", false}},
		"through a friend": {game.Projectile{Owner: ann, From: at(0, 1, 16), Velocity: at(2, 0, 0), Hits: func(e game.Entity) bool {
			asked += e.Name() + " "
			return e.Name() == "far"
		}}, landing{at(5.5, 1, 16), "far", false}},
		"over their heads": {game.Projectile{From: at(0, 2.2, 16), Velocity: fast}, landing{at(10, 2.2, 16), "", true}},
		"wide enough":      {game.Projectile{Owner: ann, From: at(0, 2.2, 16), Velocity: fast, Radius: 0.25}, landing{at(3.25, 2.2, 16), "near", false}},
		"straight down":    {game.Projectile{From: at(4, 5, 16), Velocity: at(0, -9, 0)}, landing{at(4, 2, 16), "near", false}},
		"a wall first":     {game.Projectile{From: at(5, 1, 8), Velocity: fast}, landing{at(10, 1, 8), "", true}},
		"falling":          {game.Projectile{From: at(0, 5, 0), Velocity: at(4, 0, 0), Gravity: 10}, landing{at(4, 0, 0), "", true}},
		"out of time":      {game.Projectile{From: at(0, 1, 0), Velocity: at(10, 0, 0), Lifetime: 330 * time.Millisecond}, landing{at(3.3, 1, 0), "", false}},
		"out of the zone":  {game.Projectile{From: at(0, 9, 0), Velocity: fast}, landing{at(90, 9, 0), "", false}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { equal(t, shoot(t, w, c.Projectile), c.want) })
	}
	equal(t, []any{asked, impacts}, []any{"near far ", len(cases)})
}

func TestAProjectileIn2DFliesAlongTheFloorToAWall(t *testing.T) {
	file, err := os.ReadFile("../client2d/content/levels/meadow.level")
	equal(t, err, nil)
	w := gametest.New(t, gametest.Config{Content: keepContent(`zones.keep = { name = "Meadow", level = "levels/keep.level" }`, file)})
	for _, y := range []float64{0, 1} {
		// The cottage's front wall ends at z = 13.
		p := game.Projectile{From: game.Vec3{X: 21.5, Y: y, Z: 16}, Velocity: game.Vec3{Z: -10}}
		equal(t, shoot(t, w, p), landing{game.Vec3{X: 21.5, Y: y, Z: 13}, "", true})
	}
}

func TestARewindingProjectileHitsWhereItsOwnerSaw(t *testing.T) {
	for rewind, want := range map[time.Duration]string{0: "", 400 * time.Millisecond: "hare"} {
		w := keepWorld(t, nil)
		hare := target(t, w.Zone("keep"), "hare", game.Vec3{X: 4})
		w.Step()
		for range 4 {
			w.Step()
			hare.Walk(game.Vec3{X: 4, Z: 19}, 20)
		}
		equal(t, shoot(t, w, game.Projectile{From: game.Vec3{Y: 1}, Velocity: game.Vec3{X: 100}, Rewind: rewind}).Target, want)
	}
}

func TestProjectilesThatAreRefusedOrRemoved(t *testing.T) {
	w := keepWorld(t, func(s game.Setup) {
		game.On(s, func(game.Zone, *game.Impact) { t.Error("a removed projectile landed") })
	})
	z := w.Zone("keep")
	for want, p := range map[string]game.Projectile{
		"speed":    {Velocity: game.Vec3{X: math.NaN()}},
		"gravity":  {Gravity: math.Inf(1)},
		"radius":   {Radius: -1},
		"lifetime": {Lifetime: time.Hour},
		"within":   {From: game.Vec3{X: 1e9}},
	} {
		_, err := z.Launch(p)
		failsWith(t, err, want)
	}
	failsWith(t, target(t, z, "post", game.Vec3{X: 2}).SetHitbox(game.Hitbox{Radius: math.NaN()}), "hitbox")

	var arrow game.Entity
	arrow = launch(t, z, game.Projectile{From: game.Vec3{Y: 1}, Velocity: game.Vec3{X: 9}, Hits: func(game.Entity) bool {
		arrow.Remove()
		return true
	}})
	w.Advance(time.Second)
	equal(t, arrow.Present(), false)

	var err error
	for launched := 0; err == nil && launched < 5000; launched++ {
		_, err = z.Launch(game.Projectile{From: game.Vec3{Y: 9}})
	}
	equal[error](t, err, game.ErrBusy)
}

// A tick of a baked level with 1,000 projectiles among 2,000 targets.
func BenchmarkProjectiles(b *testing.B) {
	w := gametest.New(b, gametest.Config{Content: keepContent(keepZones, keepFile)})
	z := w.Zone("keep")
	somewhere := func(y float64) game.Vec3 {
		return game.Vec3{X: z.Rand().Float64()*28 - 19, Y: y, Z: z.Rand().Float64()*38 - 19}
	}
	for range 2000 {
		e, _ := z.Spawn(game.Spawn{Position: somewhere(0)})
		e.SetHitbox(game.Hitbox{Radius: 0.02, Height: 2})
	}
	var again func(*game.Impact)
	again = func(*game.Impact) {
		launch(b, z, game.Projectile{From: somewhere(1), Velocity: game.Heading(z.Rand().Float64() * 7).Scale(20), Done: again})
	}
	for range 1000 {
		again(nil)
	}
	for b.Loop() {
		w.Step()
	}
}
