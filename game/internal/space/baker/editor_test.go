package baker

import (
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotBakesFromTheEditorAndWarnsWhenStale(t *testing.T) {
	p := newProject(t)
	p.write("designer.cfg", "[plugin]\nname=\"Designer\"\nscript=\"designer.gd\"\n")
	p.write("project.godot", `config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/waystone/plugin.cfg", "res://designer.cfg")
`)
	p.writeScene(room+body("RigidBody3D", ".", "Crate")+
		node("Marker3D", ".", "well", script("marker_3d.gd"))+
		node("Node", ".", "Settings", script("level_settings.gd"), `level_file = "levels/room.level"`),
		addonNodes("level_settings.gd", "marker_3d.gd")...)

	result := apptest.Launch(t, godottest.Command(t, p.dir, "--headless", "--editor")).Wait()
	if strings.Contains(result.Stderr, "res://addons/waystone") || strings.Count(result.Stdout, "status: ") != 3 {
		t.Errorf("the editor printed:\n%s%s", result.Stdout, result.Stderr)
	}
	l, err := level.Parse(p.read("levels/room.level"))
	if err != nil || !l.Inside(geom.Vec{}, &level.DoorSet{}) {
		t.Errorf("the level has no floor (%v)", err)
	}
}
