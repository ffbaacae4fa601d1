package movetool

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

const island = `
[zones.island]
name = "Island"
start = true
spawn = [256, 256]
terrain = { seed = 7, size = 512, height = 48, water = 4.3, trees = 0.9 }
`

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(append([]string{apptest.Root()}, path...)...))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r", "")
}

// fromGuide returns the block of code in the guide that has some text.
func fromGuide(t *testing.T, text string) string {
	t.Helper()
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(read(t, "docs", "movement.md"), -1) {
		if strings.Contains(block[1], text) {
			return block[1]
		}
	}
	t.Fatalf("the guide has no code with %q", text)
	return ""
}

var glider = game.Plugin{ID: "glider", Setup: func(s game.Setup) error {
	s.DefineMove("glide", func(m *game.MoveStep) {
		if !m.Airborne {
			m.State[0] = 0 // the seconds used
		} else if m.Input != 0 && m.VY <= 0 && m.State[0] < m.Settings["seconds"] {
			m.VY, m.Gravity = -m.Settings["sink_speed"], 0
			m.State[0] += 0.05
		}
	})
	return nil
}}

func TestTheGuidesGlideSlowsAFallForTwoSeconds(t *testing.T) {
	unindent := strings.NewReplacer("\t", "").Replace
	if !strings.Contains(unindent(read(t, "game", "movetool", "movetool_test.go")), unindent(fromGuide(t, "DefineMove"))) {
		t.Fatal("the guide's Go is not what is tested here")
	}
	world := island + fromGuide(t, "profiles.mounted") + fromGuide(t, "moves.glide")
	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{glider}, Content: fstest.MapFS{"world.toml": {Data: []byte(world)}}})
	ann := w.Join(gametest.Character{Name: "Ann"})
	p := ann.Player()
	top := p.Position().Add(game.Vec3{Y: 30})
	if err := p.SetPosition(top); err != nil {
		t.Fatal(err)
	}
	ann.Hold(gametest.Input{Moves: map[string]int8{"glide": 1}})
	w.Advance(40 * game.Tick)
	glided := top.Y - p.Position().Y
	w.Advance(20 * game.Tick)
	if fell := top.Y - p.Position().Y - glided; glided < 2.99 || glided > 3.01 || fell < 10 {
		t.Errorf("sank %v m in two seconds, and %v m in the third", glided, fell)
	}
}

// project returns the options for a new project, with the addon as its autoload.
func project(t *testing.T, moves map[string]string) Options {
	t.Helper()
	godot, dir := godottest.Need(t), t.TempDir()
	err := os.CopyFS(filepath.Join(dir, "addons"), os.DirFS(filepath.Join(godottest.Project(), "addons")))
	files := fstest.MapFS{"project.godot": {Data: []byte("config_version=5\n[autoload]\nWaystone=\"*res://addons/waystone/waystone.gd\"\n")}}
	for name, code := range moves {
		files["moves/"+name+".gd"] = &fstest.MapFile{Data: []byte(code)}
	}
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Options{Godot: godot, Project: dir, Moves: "res://moves", Steps: 400, Seed: 1}
}

func TestGodotChecksTheGuidesGlide(t *testing.T) {
	glide := fromGuide(t, "static func step")
	for name, c := range map[string]struct {
		moves map[string]string
		want  string
	}{
		"as written":   {map[string]string{"glide": glide}, ""},
		"with a slip":  {map[string]string{"glide": strings.Replace(glide, "0.05", "0.050001", 1)}, "State is [[0.05 0 0 0]] in Go, and [[0.050001 0 0 0]] in GDScript"},
		"with a fault": {map[string]string{"glide": strings.Replace(glide, `"seconds"`, `"secs"`, 1)}, "secs"},
		"missing":      {nil, "needs a static function step in res://moves/glide.gd"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := project(t, c.moves)
			o.Plugins, o.Content = []game.Plugin{glider}, fstest.MapFS{"world.toml": {Data: []byte(island + fromGuide(t, "moves.glide"))}}
			if err := Check(t.Context(), o, t.Output()); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestGodotAgreesOnEveryStockMove(t *testing.T) {
	t.Parallel()
	v := leveltest.V
	o := project(t, map[string]string{"thrust": `
static func step(m: Waystone.MoveStep) -> void:
	m.vx += m.direction_x * m.input * m.speed + m.y / 8.0
	m.vz = 1e300 if m.swimming and m.jump else m.vz - m.direction_z
	m.vy = NAN if m.pushed and m.sprint else m.vy + m.state[3]
	m.state[3] = (m.x - m.z) / 1024.0
`})
	o.Plugins = []game.Plugin{{ID: "thrust", Setup: func(s game.Setup) error {
		s.DefineMove("thrust", func(m *game.MoveStep) {
			m.VX += float64(m.DirectionX*float64(m.Input)*m.Speed) + float64(m.Y/8)
			if m.VZ -= m.DirectionZ; m.Swimming && m.Jump {
				m.VZ = 1e300
			}
			if m.VY += m.State[3]; m.Pushed && m.Sprint {
				m.VY = math.NaN()
			}
			m.State[3] = (m.X - m.Z) / 1024
		})
		return nil
	}}}
	flat := new(leveltest.Builder).Floor(12).Box(v(1, 0, -3), v(2, 3, 3)).Water(v(-9, -1, -9), v(-1, 1, 9))
	flat.PixelsPerMetre = 32
	o.Content = fstest.MapFS{
		"rubble.level": {Data: leveltest.Rubble(3).Water(v(-12, -1, -12), v(0, 4.7, 12)).Bytes()},
		"flat.level":   {Data: flat.Bytes()},
		"world.toml": {Data: []byte(island + `
[zones.rubble]
name = "Rubble"
level = "rubble.level"
spawn = [6, 9, -8]

[zones.flat]
name = "Flat"
level = "flat.level"
spawn = [200, 200]

[movement]
air_jumps = 2
dash_speed = 17.3
dash_time = "170ms"
dash_cooldown = "0.35s"
swim_speed = 3.1
dive = true

[movement.profiles]
horse = { walk_speed = 11.123456789, acceleration = 14.1, air_control = 0.3, body_radius = 0.7, body_height = 2.6, step_height = 0.8, max_slope = 0.7 }
mouse = { air_control = 0, body_radius = 0.1, body_height = 0.2, step_height = 0.1, step_down = 0.2, wade_depth = 0.1, gravity = 9.81, dive = false }
ghost = { fly_speed = 9.7, acceleration = 30 }
rocket = { moves = { thrust = {} } }
`)},
	}
	if err := Check(t.Context(), o, t.Output()); err != nil {
		t.Error(err)
	}
}

func TestAProjectWithoutTheAddonIsNamed(t *testing.T) {
	if err := Check(t.Context(), Options{Project: t.TempDir()}, io.Discard); err == nil || !strings.Contains(err.Error(), "addon") {
		t.Errorf("got %v", err)
	}
}
