package contract

import (
	"encoding/hex"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// gear is the sample's component, as it is generated.
type gear struct {
	Shiny   bool
	Charges int64
	Weight  float64
	Name    string
	Aim     game.Vec2
	Type    game.Vec3
	Runes   []int64
	Worn    map[string]string
}

const showGear = `extends SceneTree
const Gear := preload("res://rpc/gear_component.gd")
func _initialize() -> void:
	var data := OS.get_cmdline_user_args()[0].hex_decode()
	var g := Gear.new()
	prints(g._decode(data), g.HASH, g.shiny, g.charges, g.weight, g.name, g.aim == Vector2(1, -2), g.type == Vector3(3, 4, 5), g.runes, g.worn["head"], g.worn.size())
	for size in data.size():
		if Gear.new()._decode(data.slice(0, size)):
			print("it took only ", size)
	print(preload("res://rpc/mark_component.gd").new()._decode(PackedByteArray()))
	quit()
`

func TestGodotReadsWhatGoSets(t *testing.T) {
	godottest.Need(t)
	s := newStudio(t)
	c, err := Parse([]byte(sample))
	s.must(err)
	var fields []game.Arg
	for _, field := range c.Components[0].Fields {
		fields = append(fields, game.Arg(field))
	}
	component := game.NewComponent[gear]("Gear", game.AudienceOwner, fields...)
	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{{ID: "gear", Setup: func(s game.Setup) error {
		component.Serve(s)
		return nil
	}}}})
	ann := w.Join(gametest.Character{Name: "Ann"})
	s.must(component.Set(ann.Player(), gear{
		true, -1, 2.5, "Zoë", game.Vec2{X: 1, Y: -2}, game.Vec3{X: 3, Y: 4, Z: 5},
		[]int64{0, 63, 64, -65, math.MaxInt64, math.MinInt64}, map[string]string{"head": "cap", "": ""},
	}))
	w.Step()

	s.must(os.CopyFS(s.path("client/addons"), os.DirFS(filepath.Join(godottest.Project(), "addons"))))
	s.write("client/project.godot", "config_version=5\n")
	s.write("client/show.gd", showGear)
	const firstKind = 255
	sent := hex.EncodeToString(ann.Component(ann.Player(), firstKind))
	got := godottest.Finish(t, godottest.Command(t, s.path("client"), "--headless", "--script", "res://show.gd", "--", sent))
	want := "true " + component.Hash() + " true -1 2.5 Zoë true true [0, 63, 64, -65, 9223372036854775807, -9223372036854775808] cap 2\ntrue\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
