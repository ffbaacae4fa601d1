package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

// overflowing lists the elements that reach beyond the window or are cut off by a
// box that scrolls sideways, and the names that run into a badge.
const overflowing = `[...document.querySelectorAll("main *:not(svg *, .visually-hidden, input)")].filter((e) => {
	const box = e.getBoundingClientRect(), badge = e.matches("bdi") && e.closest(".roster a")?.querySelector(".badge");
	return box.right > document.documentElement.clientWidth || e.scrollWidth > e.clientWidth + 1 && e.clientWidth > 0
		|| badge && box.right > badge.getBoundingClientRect().left;
}).map((e) => e.cloneNode().outerHTML).join(" ")`

func TestLongNamesFitAPhoneAndTheManualsMenuFitsALaptop(t *testing.T) {
	env := webtest.Start(t)
	username := strings.Repeat("W", 24)
	owner := env.Account(username, rules.Player)
	paths := []string{"/characters", "/rankings", "/worlds", "/account"}
	for _, name := range []string{"Wolfgangamadeusm", strings.Repeat("W", 24), strings.Repeat("龍", 24)} {
		paths = append(paths, fmt.Sprint("/characters/", env.Character(owner, name).ID))
	}
	env.Exec(`UPDATE characters SET node_id = $1, level = 100, experience = 1234567890`, env.Node("one"))
	env.Exec(`INSERT INTO holdings SELECT id, item, 1000000000000 FROM characters, unnest(ARRAY['gold', 'potion']) item`)
	env.Exec(`UPDATE site_settings SET maintenance = true, maintenance_message = 'Back at noon'`)

	tab := browsertest.Open(t)
	tab.Resize(390, 750)
	tab.Go(env.PortalURL + "/login")
	logIn(tab, username)
	tab.At("/characters")
	for _, path := range paths {
		tab.Go(env.PortalURL + path)
		tab.Shot("narrow" + strings.ReplaceAll(path, "/", "-"))
		if found := tab.Eval(overflowing); found != "" {
			t.Errorf("on %s these do not fit: %s", path, found)
		}
	}

	tab.Resize(1280, 650)
	tab.Go(env.PortalURL + "/docs/limits")
	tab.Eval(`scrollTo(0, 500), document.querySelector(".manual > nav").scrollBy(0, 9999)`)
	tab.Until(`document.querySelector(".manual > nav a:last-child").getBoundingClientRect().bottom <= innerHeight`)
	tab.Shot("manual-menu")
}
