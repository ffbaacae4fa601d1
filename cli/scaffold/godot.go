package scaffold

import (
	"errors"
	"maps"
	"strconv"

	"github.com/waystone-mmo/waystone/client"
	"github.com/waystone-mmo/waystone/client2d"
	"github.com/waystone-mmo/waystone/content"
)

// addExample adds the 3D example as client, and the sample world as content.
func (t tree) addExample(title string) error {
	return errors.Join(t.add("client", client.FS, "."), t.add("content", content.FS, "."), t.adopt(title))
}

// addStarter2D adds the 2D starter in the same layout, which takes its content out of
// the Godot project.
func (t tree) addStarter2D(title string) error {
	err := errors.Join(
		t.add("client", client2d.FS, "."),
		t.add("client/"+addonFolder, client.FS, addonFolder),
		t.add("content", client2d.FS, "content"),
		t.adopt(title),
		t.replace("client/project.godot", `server/content=.*\n`, ""),
		t.replace("client/levels/meadow.tscn", `level_file = "`, `level_file = "../`),
		t.replace("client/main.gd", `\tWaystone.content_folder = .*\n`, ""),
	)
	maps.DeleteFunc(t, func(name string, _ []byte) bool { return isBelow(name, "client/content") })
	return err
}

// adopt names the Godot project, and has its dock run the server beside it.
func (t tree) adopt(title string) error {
	return errors.Join(
		t.replace("client/project.godot", `config/name=".*"`, "config/name="+strconv.Quote(title)),
		t.replace("client/project.godot", `server/program=".*"`, `server/program="."`),
	)
}
