package content_test

import (
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

// walkToMarker walks c along a path to a marker of its zone.
func walkToMarker(t *testing.T, w *gametest.World, c *gametest.Client, name string) {
	t.Helper()
	z := c.Player().Zone()
	marker, _ := z.Marker(name)
	corners, err := z.Path(c.Player().Position(), marker.Position)
	if err != nil {
		t.Fatalf("the way from %v to %s: %v", c.Player().Position(), name, err)
	}
	for _, corner := range corners {
		for steps := 0; ; steps++ {
			way := corner.Sub(c.Player().Position())
			if way.Y = 0; way.Length() < 0.2 {
				break
			} else if steps == 400 {
				t.Fatalf("stuck at %v on the way to %s", c.Player().Position(), name)
			}
			c.Walk(way)
			w.Step()
		}
	}
	c.Walk(game.Vec3{})
}

func TestAPlayerVisitsTheVillageAndTheCrypt(t *testing.T) {
	w := newSample(t)
	ann := w.Join(gametest.Character{Name: "Ann"})
	arriveIn := func(zone string, private bool) game.Zone {
		t.Helper()
		w.Advance(3 * time.Second)
		z := ann.Player().Zone()
		if z.ID() != zone || (z.Instance() != "") != private {
			t.Fatalf("Ann is in %s, instance %q; want %s", z.ID(), z.Instance(), zone)
		}
		return z
	}
	approach(t, w, ann, func() game.Vec3 { return game.Vec3{X: 246, Z: 262} })
	village := arriveIn("village", false)

	walkToMarker(t, w, ann, "inn_front")
	if approach(t, w, ann, func() game.Vec3 { return game.Vec3{X: -10, Z: -10} }); !village.DoorOpen("inn_door") {
		t.Fatal("the inn's door did not open")
	}
	walkToMarker(t, w, ann, "upstairs")
	if w.Advance(3 * time.Second); village.DoorOpen("inn_door") {
		t.Error("the inn's door did not close")
	}
	walkToMarker(t, w, ann, "inn_hall")
	approach(t, w, ann, func() game.Vec3 { return game.Vec3{X: -10, Z: -6} })

	walkToMarker(t, w, ann, "to_crypt")
	arriveIn("crypt", true)
	walkToMarker(t, w, ann, "to_village")
	arriveIn("village", false)
	walkToMarker(t, w, ann, "to_island")
	arriveIn("island", false)
}
