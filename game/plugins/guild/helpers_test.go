package guild_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/guild"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

const content = `
zones.meadow = { name = "Meadow", spawn = [256, 256], start = true }
zones.cave = { name = "Cave", spawn = [256, 256] }
items.hide = { name = "Boar hide", stack = 100 }
items.sword = { name = "Iron sword" }
`

// firstBank is the vault of the first guild that is founded.
const firstBank game.Holder = "guild.bank:1"

type world struct {
	*gametest.World
	t    *testing.T
	site *pagetest.Site
}

func start(t *testing.T, rules string, more ...game.Plugin) *world {
	t.Parallel()
	return &world{t: t, World: gametest.New(t, gametest.Config{
		Plugins:  append([]game.Plugin{chat.Plugin(), inventory.Plugin(), guild.Plugin()}, more...),
		Content:  fstest.MapFS{"world.toml": {Data: []byte(content + rules)}},
		Database: true,
	})}
}

func (w *world) join(name string) *gametest.Client {
	return w.Join(gametest.Character{Name: name, Holdings: map[string]int64{game.Gold: 5000, "hide": 50}})
}

// owls founds the guild Owls. The first is its leader, and the others have the lowest rank.
func (w *world) owls(all ...*gametest.Client) {
	w.t.Helper()
	w.do(all[0], "/guild create Owls", "You have founded Owls.")
	for _, c := range all[1:] {
		w.do(all[0], "/guild invite "+c.Player().Name(), "You invite")
		w.do(c, "/guild accept", "You have joined Owls.")
	}
	for _, c := range all {
		c.Told()
	}
}

// do types a line, after long enough for the rate limits, and wants an answer that has want in it.
func (w *world) do(c *gametest.Client, line, want string) {
	w.t.Helper()
	w.Skip(3 * time.Second)
	c.Told()
	c.Say("local", line)
	w.told(c, want)
}

func (w *world) told(c *gametest.Client, want string) {
	w.t.Helper()
	w.Settle()
	if got := c.Told(); !slices.ContainsFunc(got, func(line string) bool { return strings.Contains(line, want) }) {
		w.t.Fatalf("%s was told %q, want %q", c.Player().Name(), got, want)
	}
}

func (w *world) silent(c *gametest.Client) {
	w.t.Helper()
	w.Settle()
	if got := c.Heard(); len(got) > 0 {
		w.t.Errorf("%s heard %q", c.Player().Name(), got)
	}
}

func (w *world) wantTag(of *gametest.Client, want string) {
	w.t.Helper()
	w.Settle()
	if got, _ := rpc.GuildTagComponent.Get(of.Player()); got.Tag != want {
		w.t.Errorf("%s's tag is %q, want %q", of.Player().Name(), got.Tag, want)
	}
}

func (w *world) wantIn(holder game.Holder, item string, want int64) {
	w.t.Helper()
	if got := w.Contents(holder).Items[item]; got != want {
		w.t.Errorf("%s has %d %s, want %d", holder, got, item, want)
	}
}

func (w *world) exec(sql string) {
	w.t.Helper()
	if _, err := w.SQL().Exec(w.t.Context(), sql); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) web() *pagetest.Site {
	if w.site == nil {
		w.site = pagetest.New(w.t, w.World)
	}
	return w.site
}

// portal and admin hold each call to the OpenAPI document.
func (w *world) portal(as *gametest.Client) *pagetest.Client {
	return webtest.Checked(w.t, w.web().Portal(as))
}

func (w *world) admin(role game.Role) *pagetest.Client {
	return webtest.Checked(w.t, w.web().Admin(w.Join(gametest.Character{Name: "Staff-" + string(role), Role: role})))
}

func home(c *gametest.Client) string { return fmt.Sprintf("/characters/%d/guild", c.CharacterID()) }

func bag(c *gametest.Client) game.Holder { return game.Bag(c.CharacterID()) }

func ignore(who, whom *gametest.Client) {
	who.Player().SetIgnored(whom.CharacterID(), true, func(error) {})
}
