package bots

import (
	"io"
	"testing"
	"testing/fstest"
	"time"

	sample "github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

func TestBotsBeginOnEveryStoreyAndOnNoRoof(t *testing.T) {
	village, err := chooseArea(sample.FS, "village", 0)
	if err != nil {
		t.Fatal(err)
	}
	positions, err := village.positions(400)
	if err != nil {
		t.Fatal(err)
	}
	upstairs, overTheRiver := 0, 0
	for _, at := range positions {
		switch {
		case at.Y > 3.6:
			t.Errorf("a bot begins on a roof, at %v", at)
		case at.Y > 3.4:
			upstairs++
		case at.X > 18:
			overTheRiver++
		}
	}
	if upstairs == 0 || overTheRiver < 80 {
		t.Errorf("of 400, %d are upstairs and %d over the river", upstairs, overTheRiver)
	}
}

func TestBotsWalkInALevel(t *testing.T) {
	t.Parallel()
	// A platform that is far from the origin, and high over it.
	platform := new(leveltest.Builder).Box(leveltest.V(-60, 9, -50), leveltest.V(-40, 10, -20)).Navigable()
	files := fstest.MapFS{"platform.level": {Data: platform.Bytes()}, "zones.toml": {Data: []byte(`
zones.field = { name = "Field", start = true, spawn = [16, 16], terrain.size = 32 }
zones.platform = { name = "Platform", level = "platform.level", spawn = [-50, 10, -30] }`)}}
	ctx, pool := serveContent(t, files)
	plan := Plan{Count: 6, Zone: "platform", Duration: time.Second, Rate: 500}
	if r, err := Run(ctx, pool, files, plan, io.Discard); err != nil || r.Connected != 6 || r.UpdatesPerSecond == 0 {
		t.Fatalf("%v: %+v", err, r)
	}
	for walked := 0; walked < 6; {
		err := pool.QueryRow(ctx, `SELECT count(*) FROM characters WHERE zone = 'platform' AND yaw <> 0 AND abs(y - 10) < 0.2`).Scan(&walked)
		if err != nil || !sleep(ctx, 20*time.Millisecond) {
			t.Fatalf("%d bots were saved on the platform: %v", walked, err)
		}
	}
}

func TestAWanderingBotKeepsMovingAndOutOfPortals(t *testing.T) {
	crypt, err := chooseArea(sample.FS, "crypt", 0)
	if err != nil {
		t.Fatal(err)
	}
	c, view := &Client{state: State{Zone: "crypt"}}, snapshot.NewView(0)
	view.Own, _ = crypt.zone.Space.Place(geom.Vec(crypt.zone.SpawnPoint.Position))
	p := newPilot(&Plan{}, crypt, nil)
	const steps = 4000
	walked, inPortal := 0.0, 0
	for range steps {
		p.steps++
		before := view.Own.Position()
		view.Own = crypt.zone.Space.Move(view.Own, p.wander(c, view))
		walked += view.Own.Position().Distance(before)
		if inPortal++; crypt.zone.PortalAt(game.Vec3(view.Own.Position())) == nil {
			inPortal = 0
		} else if inPortal == 30 {
			t.Fatal("the bot stayed in the portal for its delay")
		}
	}
	if speed := walked / steps * movement.TickRate; speed < movement.Default.WalkSpeed/2 {
		t.Errorf("its mean speed was %.1f m/s", speed)
	}
}
