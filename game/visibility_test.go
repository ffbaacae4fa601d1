package game_test

import (
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func TestAnEntityStaysWhereItIsPutUntilItWalks(t *testing.T) {
	w := world(t, nil)
	alice, at := w.Join(gametest.Character{Name: "Alice"}), game.Vec3{X: 130, Y: 40, Z: 128}
	bird, err := w.Zone("").Spawn(game.Spawn{Position: at, Pitch: -0.5, Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	w.Advance(time.Second)
	equal(t, bird.Position(), at)
	equal(t, bird.Pitch(), -0.5)

	bird.Walk(game.Vec3{}, 1) // it starts to fall, and is caught
	w.Step()
	at.Y = 60
	equal(t, bird.SetPosition(at), nil)
	bird.SetRotation(1, 0.75)
	bird.SetRotation(math.NaN(), 0)
	w.Advance(time.Second)
	seen, yaw, pitch := alice.Pose(bird)
	if seen != at || math.Abs(yaw-1) > 0.01 || math.Abs(pitch-0.75) > 0.01 {
		t.Errorf("it is seen at %v, with yaw %v and pitch %v", seen, yaw, pitch)
	}

	bird.Walk(game.Vec3{}, 1)
	w.Advance(5 * time.Second)
	if y := bird.Position().Y; y > 5 {
		t.Errorf("after a walk it is still %v m up", y)
	}
	for _, bad := range []game.Vec3{{X: math.NaN()}, {Y: math.Inf(1)}, {Z: -2000}} {
		failsWith(t, bird.SetPosition(bad), "not within 1000 m")
		failsWith(t, alice.Player().SetPosition(bad), "not within 1000 m")
	}
}

func TestAPlayerWhoIsPutInTheAirFalls(t *testing.T) {
	w := world(t, nil)
	p := w.Join(gametest.Character{Name: "Alice"}).Player()
	floor := p.Position()
	above := floor.Add(game.Vec3{Y: 10})
	equal(t, p.SetPosition(above), nil)
	equal(t, p.Position(), above)
	w.Advance(3 * time.Second)
	equal(t, p.Position(), floor)
	failsWith(t, p.SetPosition(game.Vec3{X: -5}), "is not in")
}

func TestSightIsTheZonesUnlessAnEntityHasALongerOne(t *testing.T) {
	content := `zones.fog = { name = "Fog", spawn = [10, 10], sight = 20, terrain.size = 512 }`
	w := gametest.New(t, gametest.Config{Content: fstest.MapFS{"world.toml": {Data: []byte(content)}}})
	alice, z := w.Join(gametest.Character{Name: "Alice"}), w.Zone("")
	near, far, boss := spawn(t, z, "", game.Vec3{X: 29, Z: 10}), spawn(t, z, "", game.Vec3{X: 40, Z: 10}), spawn(t, z, "", game.Vec3{X: 400, Z: 10})
	equal(t, boss.SetSight(400), nil)
	equal(t, near.SetSight(5), nil)
	w.Step()
	equal(t, []bool{alice.Sees(near), alice.Sees(far), alice.Sees(boss)}, []bool{true, false, true})
	equal(t, []float64{z.Sight(), near.Sight(), far.Sight(), boss.Sight()}, []float64{20, 20, 20, 400})
	failsWith(t, boss.SetSight(math.NaN()), "must be from 0")
}

func TestHidingOutlastsTheViewersLogin(t *testing.T) {
	w := world(t, func(s game.Setup) {
		game.On(s, func(_ game.Zone, e *game.Joined) {
			if e.Player.Name() == "Ghost" {
				e.Player.Hide()
			}
		})
	})
	alice, bob := w.Join(gametest.Character{Name: "Alice"}), w.Join(gametest.Character{Name: "Bob"})
	ghost := w.Join(gametest.Character{Name: "Ghost"})
	chest := spawn(t, w.Zone(""), "Chest", alice.Player().Position())
	chest.HideFrom(alice.Player())
	ghost.Player().ShowTo(bob.Player())
	for range 2 {
		w.Step()
		equal(t, []bool{alice.Sees(chest), alice.Sees(ghost.Player()), chest.HiddenFrom(alice.Player())}, []bool{false, false, true})
		equal(t, []bool{bob.Sees(chest), bob.Sees(ghost.Player()), ghost.Sees(ghost.Player())}, []bool{true, true, true})
		alice.Rejoin()
		bob.Rejoin()
	}
	equal(t, []bool{chest.Hidden(), ghost.Player().Hidden()}, []bool{false, true})
	chest.Show()
	w.Step()
	equal(t, alice.Sees(chest), true)
}

func TestAClientCannotNameWhatIsHiddenFromIt(t *testing.T) {
	var named game.Entity
	w := world(t, func(s game.Setup) {
		s.HandleAction("point", func(_ game.Player, a *game.InputAction) error {
			named = a.Target
			return nil
		})
	})
	alice, bob := w.Join(gametest.Character{Name: "Alice"}), w.Join(gametest.Character{Name: "Bob"})
	chest := spawn(t, w.Zone(""), "Chest", alice.Player().Position())
	chest.HideFrom(alice.Player())
	for client, want := range map[*gametest.Client]game.Entity{alice: nil, bob: chest} {
		if err := client.Act(gametest.Action{Name: "point", Target: chest}); err != nil || named != want {
			t.Errorf("%s named %v: %v", client.Player().Name(), named, err)
		}
	}
}

func TestAProjectileDoesNotGiveAwayItsHiddenOwner(t *testing.T) {
	w := world(t, nil)
	z := w.Zone("")
	ann, bob, cy := w.Join(gametest.Character{Name: "Ann"}), w.Join(gametest.Character{Name: "Bob"}), w.Join(gametest.Character{Name: "Cy"})
	seenBy := func(e game.Entity) []bool {
		w.Step()
		return []bool{ann.Sees(e), bob.Sees(e), cy.Sees(e)}
	}
	arrowOf := func(owner game.Entity) game.Entity {
		return launch(t, z, game.Projectile{Owner: owner, From: owner.Position().Add(game.Vec3{Y: 9})})
	}
	archer := ann.Player()
	archer.HideFrom(bob.Player())
	equal(t, seenBy(arrowOf(archer)), []bool{true, false, true})
	archer.Hide()
	archer.ShowTo(bob.Player())
	arrow := arrowOf(archer)
	equal(t, seenBy(arrow), []bool{true, true, false})
	arrow.Show()
	equal(t, seenBy(arrow), []bool{true, true, true})

	turret := spawn(t, z, "Turret", archer.Position())
	equal(t, turret.AttachTo(archer, game.Vec3{}), nil)
	turret.HideFrom(bob.Player())
	arrow = arrowOf(turret)
	turret.Remove()
	equal(t, seenBy(arrow), []bool{true, false, false})
}

func TestAProjectileDoesNotFindWhatIsHiddenFromItsOwner(t *testing.T) {
	w := keepWorld(t, nil)
	z := w.Zone("keep")
	ann := w.Join(gametest.Character{Name: "Ann", Position: &game.Vec3{X: -4, Z: 16}}).Player()
	target(t, z, "ghost", game.Vec3{X: 2, Z: 16}).Hide()
	target(t, z, "spy", game.Vec3{X: 4, Z: 16}).HideFrom(ann)
	target(t, z, "post", game.Vec3{X: 6, Z: 16})
	for want, p := range map[string]game.Projectile{"post": {Owner: ann}, "spy": {}, "ghost": {Owner: ann, HitsHidden: true}} {
		p.From, p.Velocity = game.Vec3{Y: 1, Z: 16}, game.Vec3{X: 50}
		equal(t, shoot(t, w, p).Target, want)
	}
}
