package web_test

import (
	"fmt"
	"testing"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/web"
)

func TestMapsOfLevels(t *testing.T) {
	t.Parallel()
	ground := gameinfo.Rect{MinX: -30, MinZ: -10, MaxX: 10, MaxZ: 10}
	picture := func(storey int) []byte { return fmt.Appendf(nil, "storey %d", storey) }
	env := webtest.Start(t, func(c *web.Config) {
		c.Catalog.Zones = []gameinfo.Zone{
			{ID: "inn", Bounds: ground, Limits: ground, Map: picture, Storeys: []gameinfo.Storey{{Floor: 0, Top: 1}, {Floor: 3.5, Top: 4.5}}},
			{ID: "flat", Bounds: ground, Limits: ground, Map: picture, PixelsPerMetre: 16},
		}
	})
	env.Character(env.Account("pete", rules.Player), "Pete")
	visitor, pete := env.Portal(), env.Portal().LogIn("pete")

	pete.Get("/characters/1").Want(200, `viewBox="0 0 100 50"`, "/maps/inn?storey=0&amp;v=c0ffee", `href="/characters/1?storey=1">3.5 m`)
	pete.Get("/characters/1?storey=above").Want(200, "/maps/inn?storey=above&amp;")
	for choice, want := range map[string]string{"1": "storey 1", "above": "storey -1", "2": "storey 0", "-5": "storey 0"} {
		visitor.Get("/maps/inn?storey="+choice).Want(200, want)
	}
	visitor.With("If-None-Match", `"c0ffee"`).Get("/maps/inn").Want(304)
	visitor.With("If-None-Match", `"an older bake"`).Get("/maps/inn").Want(200)

	env.Exec(`UPDATE characters SET zone = 'inn', placed = true, x = -20, y = 3.5, z = -5`)
	pete.Get("/characters/1").Want(200, "/maps/inn?storey=1&amp;", `cx="25" cy="12.5"`, "At x -20, y 3.5, z -5").Lacks("data-other-storey")
	pete.Get("/characters/1?storey=0").Want(200, "/maps/inn?storey=0&amp;", "data-other-storey", `hx-get="/characters/1?storey=0"`)
	env.Portal().Token("pete").Call("GET", "/characters/1", nil).Want(200, `"x":-20,"y":3.5,"z":-5`, `"placed":true`)

	env.Exec(`UPDATE characters SET zone = 'flat', y = 0`)
	pete.Get("/characters/1").Want(200, "At x -320 px, y -80 px").Lacks("Storey")
}
