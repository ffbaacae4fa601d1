package clienttest

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// pngLoader is an autoload that reads images as they are. Importing them would
// take the editor many seconds.
const pngLoader = `extends Node
class Loader extends ResourceFormatLoader:
	func _get_recognized_extensions() -> PackedStringArray:
		return ["png"]
	func _handles_type(_type: StringName) -> bool:
		return true
	func _load(path: String, _original: String, _threads: bool, _cache: int) -> Variant:
		var image := Image.new()
		image.load_png_from_buffer(FileAccess.get_file_as_bytes(path))
		return ImageTexture.create_from_image(image)

var loader := Loader.new()
func _init() -> void:
	ResourceLoader.add_resource_format_loader(loader, true)
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		ResourceLoader.remove_resource_format_loader(loader)
`

// copyStarter returns a copy of the 2D starter that runs with no import. It gets
// the addon through the starter's own link.
func (r *realm) copyStarter() string {
	r.Helper()
	root := r.TempDir()
	game := filepath.Join(root, "client2d")
	r.check(os.CopyFS(game, os.DirFS(godottest.Project2D())))
	r.check(os.RemoveAll(filepath.Join(game, ".godot")))
	r.check(os.Symlink(godottest.Project(), filepath.Join(root, "client")))
	r.write(filepath.Join(game, "tests/puppet.gd"), r.read(filepath.Join(godottest.Project(), "tests/puppet.gd")))
	r.write(filepath.Join(game, "tests/png.gd"), pngLoader)
	r.write(filepath.Join(game, "override.cfg"), "[autoload]\n\nPNG=\"*res://tests/png.gd\"\n")
	return game
}

func TestStarterHasNoCopyOfTheAddon(t *testing.T) {
	target, err := os.Readlink(filepath.Join(godottest.Project2D(), "addons/waystone"))
	if want := "../../client/addons/waystone"; err != nil || target != want {
		t.Errorf("the starter's addon leads to %q, want %q: %v", target, want, err)
	}
}

func TestGodotFindsTheStartersBakeFresh(t *testing.T) {
	t.Parallel()
	game := (&realm{T: t}).copyStarter()
	godottest.Finish(t, godottest.Command(t, game, "--headless", "--script", "res://addons/waystone/bake.gd", "--",
		"levels/meadow.tscn", "content/levels/meadow.level", "--check", "--no-import"))
}

func TestGodotPlaysThe2DStarter(t *testing.T) {
	r := serve(t, "WAYSTONE_CONTENT_DIR="+filepath.Join(godottest.Project2D(), "content"))
	c := client{godottest.StartWith(t, godottest.Command(t, r.copyStarter())), r}
	fill := func(field, text string) { c.Do(`app.find_child(%q, true, false).set_text(%q)`, field, text) }
	fill("Server", r.server.Portal)
	fill("Username", "alice")
	fill("Password", apptest.Password)
	c.Click("Create account")
	c.Shows("Name your character")
	fill("Character", "Alice")
	c.Click("Log in")
	start := c.stand()
	c.never("zone_loading") // it ships its level
	c.Until("Waystone.player.facing_2d.distance_to(Vector2(0, 1)) < 0.001")

	// The keys go along the screen, whichever way the character faces.
	if at := c.walk("D", 2); at[0] < start[0]+1.9 || math.Abs(at[2]-start[2]) > 0.01 {
		t.Errorf("walking right led from %v to %v", start, at)
	}
	c.Until("Waystone.own.node_2d.facing.distance_to(Vector2(1, 0)) < 0.001")
	c.Until("Waystone.own.node_2d.global_position == Vector2(Waystone.own.position.x, Waystone.own.position.z) * 16")
	c.Until(`Waystone.position_2d_of("arrival") == Vector2(320, 264) and Waystone.position_2d_of([100, 60]) == Vector2(100, 60)`)

	bob := r.bot("Bob")
	c.Shows("Bob")
	c.Press("Enter")
	fill("Entry", "Well met")
	c.Press("Enter")
	speaker, text, err := bob.Hear(t.Context(), "zone")
	if r.check(err); speaker != "Alice" || text != "Well met" {
		t.Errorf("Bob heard %s say %q", speaker, text)
	}
	c.Shows("Alice: Well met")

	// Bob goes through the door, to the cottage's back wall.
	const doorFrame = `app.get_node("World/Meadow/cottage_door/Sprite").frame`
	c.Until(doorFrame + " == 0")
	r.check(bob.WalkTo(t.Context(), 20, 15))
	r.check(bob.WalkTo(t.Context(), 20, 12.5))
	c.Until(doorFrame + " == 1")
	r.check(bob.WalkTo(t.Context(), 20, 9))
	c.Until(`nearest("Bob").node_2d.position.distance_to(Vector2(320, 144)) < 12`)
	c.Until(doorFrame + " == 0")

	// The front wall's tiles end at y = 208, and a body's radius is 6.4 pixels.
	c.walk("D", 0.5)
	c.Do(`key("W", true)`)
	c.Until("absf(Waystone.player.position_2d.y - 214.4) < 0.5 and is_settled()")

	bob.Close()
	c.Until(`app.get_node("World").get_child_count() == 2`)
}
