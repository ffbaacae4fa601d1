package zone

import (
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

func TestAProjectileIsSentOnlyAtItsLaunchItsImpactAndItsRemoval(t *testing.T) {
	z := open(t, load(t), nil)
	p := join(t, z, 1, Saved{})
	w, view := p.client.(*walker), snapshot.NewView(1)
	tick := func() (size int) {
		w.outbox.Push(movement.Input{})
		w.inbox.Receive(w.outbox.Append(nil, view.Ack()))
		z.Step()
		data := p.AppendSnapshot(nil, 1100, false)
		if err := view.Apply(data); err != nil {
			t.Fatal(err)
		}
		w.outbox.Confirm(view.Applied)
		return len(data)
	}
	idle := 0
	for range 20 {
		idle = tick()
	}

	// It takes two seconds to come down again.
	if _, err := z.Launch(game.Projectile{From: p.Position().Add(game.Vec3{Y: 1}), Velocity: game.Vec3{X: 1, Y: 10}, Gravity: 10}); err != nil {
		t.Fatal(err)
	}
	var extra []int
	for range 80 {
		if size := tick(); size != idle {
			extra = append(extra, size-idle)
		}
	}
	if t.Logf("bytes over an idle snapshot: %v", extra); len(extra) != 3 || view.Len() != 0 {
		t.Errorf("%d snapshots spoke of it, and %d entities are left in view", len(extra), view.Len())
	}
}
