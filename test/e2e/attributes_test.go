package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/browsertest"
)

func siteWith(t *testing.T, content string) *apptest.Site {
	folder := t.TempDir()
	content = `zones.field = { name = "Field", spawn = [32, 32], terrain.size = 64 }` + "\n" + content
	if err := os.WriteFile(filepath.Join(folder, "world.toml"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return apptest.NewSite(t, "WAYSTONE_CONTENT_DIR="+folder)
}

func logInAs(tab *browsertest.Tab, base, username string) {
	tab.Go(base + "/login")
	tab.Fill("Username", username)
	tab.Fill("Password", apptest.Password)
	tab.Press("Log in")
	tab.See("Log out")
}

const classes = `
levels = { experience = [0, 100, 300], health = [1500, 1600, 1700] }
attributes.strength = { name = "Strength", base = 10, per_level = 1, max = 99 }
attributes.damage = { name = "Damage", from = { strength = 0.5 } }
attributes.mana = { name = "Mana", resource = true }
classes.warrior = { name = "Warrior", order = 1, add = { strength = 4 } }
classes.mage = { name = "Mage", order = 2, add = { mana = 80 }, description = "Frail <b>and</b> deadly." }
appearance.hair = { name = "Hair", options = { red.name = "Red", black.name = "Black" } }`

func TestCase35AClassIsChosenEditedAndRanked(t *testing.T) {
	t.Parallel()
	tab := browsertest.Open(t)
	site := siteWith(t, classes)
	server := site.Start("serve")
	defer tab.Close() // before the server stops, which its streams would report
	admin, api := site.Admin(server), apptest.NewAPI(t, server.Portal).Register("alice")
	has := func(id, want string) {
		t.Helper()
		apptest.Eventually(t, "the portal has "+want, func() bool {
			var c character.Character
			api.Must("GET", "/characters/"+id, nil, &c)
			stats, _ := json.Marshal(c.Stats)
			return strings.Contains(fmt.Sprint(c.Choices, " level ", c.Level, " ", strings.ReplaceAll(string(stats), `"`, "")), want)
		})
	}
	refused := func(api apptest.API, method, path string, body apptest.JSON, want string) {
		t.Helper()
		if err := api.Do(method, path, body, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", body, err, want)
		}
	}
	inspect := func(name string) {
		tab.Audit()
		tab.Shot(name)
	}

	refused(api, "POST", "/characters", apptest.JSON{"name": "Ash", "choices": apptest.JSON{"class": "king"}}, "Class must be one of: warrior, mage.")
	refused(api, "POST", "/characters", apptest.JSON{"name": "Ash", "choices": apptest.JSON{"race": "elf"}}, "no choice")
	rowan := newCharacter(api, "Rowan")
	has(rowan, "map[class:warrior] level 1 {damage:{value:7},health:{value:1500,max:1500},strength:{value:14}}")
	logInAs(tab, server.Portal, "alice")
	tab.See("Frail <b>and</b> deadly.")
	tab.Fill("Name", "Hazel")
	tab.Fill("Class", "mage")
	tab.Fill("Hair", "red")
	inspect("create-character")
	tab.Press("Create character")
	tab.See("80 / 80")
	inspect("character-stats")
	hazel := filepath.Base(tab.Eval("location.pathname"))
	has(hazel, "map[class:mage hair:red] level 1")

	// Rowan is online, and Hazel is not.
	join(t, play(api, rowan), bots.ENet)
	refused(admin, "PATCH", "/characters/"+rowan, apptest.JSON{"level": 4}, "from 1 to 3")
	refused(admin, "PATCH", "/characters/"+rowan, apptest.JSON{"stats": apptest.JSON{"strength": 100}}, "from 0 to 99")
	refused(admin, "PATCH", "/characters/"+rowan, apptest.JSON{"stats": apptest.JSON{"luck": 1}}, "no stat")
	admin.Must("PATCH", "/characters/"+rowan, apptest.JSON{
		"level": 2, "choices": apptest.JSON{"class": "mage"}, "stats": apptest.JSON{"damage": 3, "strength": 20, "mana": 25},
	}, nil)
	has(rowan, "map[class:mage] level 2 {damage:{value:3},health:{value:1500,max:1600},mana:{value:25,max:80},strength:{value:20}}")

	logInAs(tab, server.Admin, "boss")
	tab.Go(server.Admin + "/characters/" + hazel)
	tab.See("0 to 99")
	tab.Fill("Strength", "42.5")
	tab.Fill("Mana", "500")
	tab.Press("Apply")
	tab.See("the game made the mana 80, not 500")
	inspect("edit-stats")
	has(hazel, "strength:{value:42.5}")

	for by, want := range map[string]string{"strength": "[{Hazel 42.5} {Rowan 20}]", "health": "[{Rowan 1600} {Hazel 1500}]", "": "[{Rowan 2} {Hazel 1}]"} {
		var board struct {
			Items []struct {
				Name  string
				Value float64
			}
		}
		if api.Must("GET", "/rankings?by="+by, nil, &board); fmt.Sprint(board.Items) != want {
			t.Errorf("by %q the rankings are %v, want %s", by, board.Items, want)
		}
	}
	tab.Go(server.Portal + "/rankings?by=strength")
	tab.See("42.5")
	inspect("rankings-by-strength")
}

func TestAGameWithoutHealthLevelsOrGoldShowsNone(t *testing.T) {
	t.Parallel()
	tab := browsertest.Open(t)
	site := siteWith(t, `items.shell.name = "Shell"`)
	server := site.Start("serve")
	defer tab.Close()
	site.Admin(server)
	api := apptest.NewAPI(t, server.Portal).Register("alice")
	id := newCharacter(api, "Rowan")
	rowan := join(t, play(api, id), bots.ENet)
	if err := rowan.Say("local", "/guild create Combers"); err != nil {
		t.Fatal(err)
	}
	rowan.hear("system", "", "Combers")

	words := regexp.MustCompile(`(?i)\b(health|level|experience|gold)\b`)
	for _, visit := range []struct{ base, username, pages string }{
		{server.Portal, "alice", "/characters /characters/ID /characters/ID/guild /characters/ID/write /rankings /worlds /guilds /guilds/1"},
		{server.Admin, "boss", "/players /characters /characters/ID /ledger /mail /guilds/1"},
	} {
		logInAs(tab, visit.base, visit.username)
		for page := range strings.FieldsSeq(strings.ReplaceAll(visit.pages, "ID", id)) {
			tab.Go(visit.base + page)
			if word := words.FindString(tab.Eval("document.body.innerHTML")); word != "" {
				t.Errorf("%s of %s has %q", page, visit.username, word)
			}
		}
	}
}
