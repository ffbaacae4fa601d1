package game_test

import (
	"math"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

// kindAttachment is the engine's component that names an entity's parent.
const kindAttachment = 2

func noteDetached(lines *[]string) func(game.Setup) {
	return func(s game.Setup) {
		game.On(s, func(_ game.Zone, e *game.Detached) { *lines = append(*lines, e.Entity.Name()+" from "+e.Parent.Name()) })
	}
}

func TestARiderAndTheirFlagGoWithTheMount(t *testing.T) {
	var detached []string
	w := keepWorld(t, noteDetached(&detached))
	ann := w.Join(gametest.Character{Name: "Ann"})
	rider, z := ann.Player(), ann.Player().Zone()
	horse, flag := spawn(t, z, "horse", game.Vec3{}), spawn(t, z, "flag", game.Vec3{X: -9})
	equal(t, flag.AttachTo(rider, game.Vec3{Y: 2}), nil)
	equal(t, rider.AttachTo(horse, game.Vec3{X: 0.5, Y: 1, Z: 0.25}), nil)

	ann.Walk(game.Vec3{Z: 1})
	for range 20 {
		horse.Walk(game.Vec3{X: 50}, 4)
		equal(t, flag.Walk(game.Vec3{}, 4), false)
		w.Step()
	}
	// Facing +X, the horse's right is +Z.
	equal(t, rider.Position(), game.Vec3{X: 3.75, Y: 1, Z: 0.5})
	equal(t, flag.Position(), game.Vec3{X: 3.75, Y: 3, Z: 0.5})
	equal(t, []float64{math.Abs(math.Remainder(rider.Yaw(), 2*math.Pi)), flag.Yaw() - rider.Yaw()}, []float64{math.Pi, 0})
	equal(t, flag.Parent() == game.Entity(rider) && horse.Attached()[0] == game.Entity(rider), true)

	// Nobody is hit where they were teleported from.
	equal(t, horse.Teleport(game.Vec3{X: -12}), nil)
	w.Step()
	equal(t, flag.PositionAgo(200*time.Millisecond).X, -12.25)

	horse.Remove()
	equal(t, rider.Position(), game.Vec3{X: -12})
	w.Advance(time.Second)
	equal(t, rider.Position().Z > 3, true)
	ann.Leave()
	equal(t, []any{flag.Parent() == nil, flag.Position().Y}, []any{true, 0.0})
	equal(t, detached, []string{"Ann from horse", "flag from Ann"})
}

func TestDetachingLeadsThroughNoWall(t *testing.T) {
	var detached []string
	w := keepWorld(t, noteDetached(&detached))
	ann := w.Join(gametest.Character{Name: "Ann"})
	post := spawn(t, ann.Player().Zone(), "post", game.Vec3{X: 9, Z: 5})
	for _, end := range []func(){ann.Player().Detach, ann.Rejoin} {
		equal(t, ann.Player().AttachTo(post, game.Vec3{X: 3}), nil)
		w.Step()
		equal(t, ann.Player().Position().X, 12)
		end()
		equal(t, ann.Player().Position(), post.Position())
	}
	equal(t, ann.Player().AttachTo(post, game.Vec3{}), nil)
	equal(t, ann.Player().Teleport(balcony), nil)
	w.Step()
	equal(t, ann.Player().Position(), balcony)
	equal(t, len(detached), 3)
}

func TestAttachmentsThatAreRefused(t *testing.T) {
	w := world(t, nil)
	z := w.Zone("meadow")
	var chain []game.Entity
	for i := range 10 {
		chain = append(chain, spawn(t, z, "link", z.SpawnPoint()))
		if i != 0 && i != 5 {
			equal(t, chain[i].AttachTo(chain[i-1], game.Vec3{Y: 1}), nil)
		}
	}
	gone := spawn(t, z, "gone", z.SpawnPoint())
	gone.Remove()
	arrow := launch(t, z, game.Projectile{From: z.SpawnPoint()})
	failsWith(t, chain[0].AttachTo(chain[0], game.Vec3{}), "to itself")
	failsWith(t, chain[1].AttachTo(chain[4], game.Vec3{}), "to what it carries")
	failsWith(t, chain[5].AttachTo(chain[4], game.Vec3{}), "at most 8 long")
	failsWith(t, chain[1].AttachTo(chain[5], game.Vec3{X: math.NaN()}), "finite")
	failsWith(t, chain[1].AttachTo(gone, game.Vec3{}), "no longer here")
	failsWith(t, chain[1].AttachTo(spawn(t, w.Zone("cave"), "far", game.Vec3{X: 9, Z: 9}), game.Vec3{}), "no longer here")
	failsWith(t, chain[1].AttachTo(arrow, game.Vec3{}), "projectile")
	failsWith(t, chain[1].AttachTo(nil, game.Vec3{}), "no entity")
	equal(t, chain[1].Parent() == chain[0], true)
	equal(t, chain[5].AttachTo(chain[3], game.Vec3{}), nil)
}

func TestWhatHangsFromAHiddenEntityIsHidden(t *testing.T) {
	w := world(t, nil)
	ann, bob := w.Join(gametest.Character{Name: "Ann"}), w.Join(gametest.Character{Name: "Bob"})
	horse := spawn(t, w.Zone("meadow"), "horse", ann.Player().Position())
	equal(t, ann.Player().AttachTo(horse, game.Vec3{Y: 1}), nil)
	known := func() []bool {
		w.Advance(time.Second)
		return []bool{bob.Sees(ann.Player()), ann.Component(ann.Player(), kindAttachment) != nil}
	}
	equal(t, known(), []bool{true, true})
	horse.Hide()
	equal(t, known(), []bool{false, false})
	horse.ShowTo(ann.Player())
	equal(t, known(), []bool{false, true})
	ann.Player().Detach()
	equal(t, known(), []bool{true, false})
}
