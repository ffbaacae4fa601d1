package clienttest

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// Godot's numbers for a gamepad's buttons and axes.
const (
	padA, padB, padBack, padStart, padRight = 0, 1, 4, 6, 14
	leftY, rightX                           = 1, 2
)

// look turns the view, and returns where the camera and the eyes then are.
func (c client) look(yaw, pitch float64) (camera, eyes place) {
	c.r.Helper()
	c.Do(`[Waystone.player.set("yaw", %f), app.game.camera.set("pitch", %f)]`, yaw, pitch)
	// The puppet answers once a frame, so the camera has moved before this.
	both := godottest.Eval[[2]place](c.Puppet, "[numbers_of(app.game.camera.position), numbers_of(app.game.camera.eyes)]")
	return both[0], both[1]
}

func TestGodotCameraStaysOutOfWalls(t *testing.T) {
	r := serve(t, startInVillage(t, `spawn = "arrival"`, `spawn = "corner_inside"`))
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.stand()
	c.Do(`app.game.camera.set("return_rate", 1000.0)`)
	if camera, eyes := c.look(math.Pi/2, 0); camera.distance(eyes) < 3.9 {
		t.Errorf("in the open the camera is at %v, and the eyes at %v", camera, eyes)
	}

	var questions strings.Builder
	shortened := 0
	for turn := range 24 {
		camera, eyes := c.look(float64(turn)*math.Pi/6, []float64{-0.2, 0.9}[turn/12])
		r.check(json.NewEncoder(&questions).Encode(apptest.JSON{"ray": []place{eyes, camera}}))
		if turn < 12 && camera.distance(eyes) < 2 {
			shortened++
		}
	}
	answers := r.site.MustRun(questions.String(), "level", "query", filepath.Join(apptest.Root(), "content/levels/village.level")).Stdout
	if free := strings.Count(answers, "null"); free != 24 || shortened == 0 {
		t.Errorf("the walls moved the camera %d times, and its 24 lines to the eyes hit:\n%s", shortened, answers)
	}

	c.Press("X")
	if camera, eyes := c.look(0, 0); camera != eyes {
		t.Errorf("in first person the camera is at %v, and the eyes at %v", camera, eyes)
	}
	c.Until("not app.game.own.figure.visible")
}

func TestGodotCameraStaysOutOfPeopleAndTheGround(t *testing.T) {
	r := serve(t)
	c := r.client()
	r.bot("Bob")
	c.paste(r.hero("Alice").pass())
	alice := c.walk("W", 3)
	bob := godottest.Eval[place](c.Puppet, `place_of("Bob")`)
	// Left alone, the camera would be in the middle of Bob.
	c.Do(`[app.game.camera.set("return_rate", 1000.0), app.game.camera.set("shoulder", Vector2(0, 0)), app.game.camera.set("distance", %f)]`,
		alice.distance(bob))
	behind := math.Atan2(bob[0]-alice[0], bob[2]-alice[2])
	camera, _ := c.look(behind, math.Atan2(alice[1]+0.4-bob[1], alice.distance(bob)))
	if gap := camera.distance(bob); gap < 0.45 || gap > 1 {
		t.Errorf("the camera is %.2f m from Bob", gap)
	}

	camera, _ = c.look(behind, 1.2)
	if ground := godottest.Eval[float64](c.Puppet, "Waystone.terrain.height_at(%f, %f)", camera[0], camera[2]); camera[1] < ground+0.1 {
		t.Errorf("the camera is at %v, and the ground at %.2f", camera, ground)
	}

	c.look(behind+math.Pi, math.Atan2(bob[1]-0.4-alice[1], alice.distance(bob)))
	c.Until(`app.game.camera.aimed_entity(20.0) == nearest("Bob")`)
}

func TestGodotNamePlatesDoNotOverlap(t *testing.T) {
	r := serve(t)
	c := r.client()
	for i := range 6 {
		r.bot(fmt.Sprintf("Twin%c", 'a'+i)) // all in one place
	}
	c.paste(r.hero("Alice").pass())
	c.walk("S", 2)
	apptest.Eventually(t, "three of them are named", func() bool { return strings.Count(c.Text(), "Twin") >= 3 })
	var drawn []image.Rectangle
	for _, n := range godottest.Eval[[][4]float64](c.Puppet, `rects_in(app.game.hud.get_node("Plates"))`) {
		plate := image.Rect(int(n[0]), int(n[1]), int(n[2]), int(n[3]))
		for _, other := range drawn {
			if plate.Overlaps(other) {
				t.Errorf("the plates %v and %v overlap", plate, other)
			}
		}
		if !plate.Empty() {
			drawn = append(drawn, plate)
		}
	}
	if len(drawn) < 3 {
		t.Errorf("the plates are %v", drawn)
	}
}

func TestGodotMinimapHasNorthAtTheTop(t *testing.T) {
	r := serve(t, startInVillage(t))
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.walk("W", 1)
	const minimap = `app.game.hud.get_node("%Minimap")`
	c.Until(`%s.get_node("%%Floors").mesh.get_aabb().has_point(Vector3(30, 15, 0))`, minimap)
	c.Until(`%s.point_of(Waystone.player.position).distance_to(Vector2(82, 82)) < 1`, minimap)
	c.Until(`%s.point_of(Waystone.player.position + Vector3(15, 0, -30)).distance_to(Vector2(123, 0)) < 1`, minimap)
}

func TestGodotTalksByKeyboard(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.stand()
	greet := func(npc string) {
		c.Until("nearest(%q) != null", npc)
		c.Do("walk_up_to(nearest(%q), 2.0)", npc)
		c.Until("not is_walking")
		c.Shows("[E] Talk to " + npc)
		c.Press("E")
	}
	greet("Tobin")
	c.Until(`focused() == "Show me your wares."`)
	c.Press("Down")
	c.Until(`focused() != "Show me your wares."`)
	c.Press("Up")
	c.Press("Enter")
	c.Shows("To sell something")
	c.Until("not app.game.chat.entry.is_visible_in_tree()")
	c.Press("Escape")

	greet("Tobin")
	c.Shows("1\nShow me your wares.")
	c.Press("1")
	c.Shows("To sell something")
}

func TestGodotWalksOnAfterAClickInAWindow(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.Shows("Market [N]")
	c.stand()
	c.Press("B")
	c.Until(`point_and_click("Market [N]")`)
	c.Shows("Nothing like that is for sale.")
	c.Until(`point_and_click("Sell")`)
	c.Shows("You have nothing for sale.")
	c.walk("W", 1)
}

func TestGodotPlaysWithAGamepad(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	start := c.stand()
	press := func(button int) { c.Do("pad(%d)", button) }

	c.Do("stick(%d, -1.0)", leftY)
	c.Until(`Waystone.player.position.z < %f and root.get_node("Sounds/Step").playing`, start[2]-2)
	c.Do("[stick(%d, 0.0), stick(%d, 1.0)]", leftY, rightX)
	c.Until("Waystone.player.yaw < -0.5")
	c.Do("stick(%d, 0.0)", rightX)
	c.Shows("Y: dash")

	press(padBack)
	c.Until("app.game.hud.desk.open_windows().size() == 1 and not app.game.is_steering()")
	first := godottest.Eval[string](c.Puppet, "app.game.hud.desk.open_windows()[0].name")
	press(padBack)
	c.Until("app.game.hud.desk.open_windows()[0].name != %q", first)
	press(padB)
	c.Until("app.game.is_looking()")

	press(padStart)
	c.Until(`focused() == "Close"`)
	press(padRight)
	press(padA)
	c.await("disconnected left", 1)
}
