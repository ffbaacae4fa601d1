package clienttest

import (
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotLoadsEveryScriptWithTypesRequired(t *testing.T) {
	t.Parallel()
	loaded := godottest.Run(t, "res://tests/load_all.gd", "res://")
	for _, path := range []string{"addons/waystone/waystone.gd", "example/app.gd", "probe/probe.gd"} {
		if !strings.Contains(loaded, "res://"+path) {
			t.Errorf("%s was not loaded", path)
		}
	}
}

func TestGodotPlaysFromRegisteringToBeingBanned(t *testing.T) {
	r := serve(t, "WAYSTONE_DTLS=required") // which shows that the example uses it by default
	alice := r.client()
	alice.fill("username", "alice")
	alice.fill("password", apptest.Password)
	alice.Click("Log in")
	alice.Until("app.screen.complaint.visible")
	alice.Click("Create account")
	alice.Shows("main  ·  0 of 5000 playing")
	alice.Click("Choose a character")
	alice.fill("new_name", "Zoë")
	alice.Until(`pick("Mage")`)
	alice.Until(`pick("Red") and app.screen.preview.figure.outfit.colours()["hair"].to_html(false) == "a8482a"`)
	alice.Until(`pick("Bun") and app.screen.preview.figure.outfit.hair_style == "bun"`)
	alice.Click("Create")
	alice.Shows("Zoë  ·  level 1")
	look := godottest.Eval[int](alice.Puppet, "app.screen.preview.figure.look")
	alice.Click("Play")
	alice.stand()
	alice.Until("Waystone.own.look == %d", look)
	alice.Until(`Waystone.own.get_component("Class").id == "mage"`)

	bob := r.client()
	bob.paste(r.hero("Bob").pass())
	bob.Shows("Zoë")
	bob.Until(`app.game.get_node("Player/Plate").position.y > 0.5`)
	stopped := alice.walk("S", 4)
	apptest.Eventually(t, "Bob sees Zoë where she stopped", func() bool {
		return godottest.Eval[place](bob.Puppet, `place_of("Zoë")`).distance(stopped) < 0.02
	})

	alice.Press("Enter")
	alice.Do(`app.game.chat.entry.set_text("Well met")`)
	alice.Press("Enter")
	bob.Shows("[local] Zoë: Well met")

	alice.Press("Escape")
	alice.Click("Leave the world")
	bob.Until(`place_of("Zoë").is_empty()`)
	alice.Click("Play")
	r.samePlace("after joining again", alice.stand(), stopped)

	admin := r.site.Admin(r.server)
	admin.Must("POST", "/kicks", apptest.JSON{"character": "Bob", "reason": "Take a [b]break[/b]"}, nil)
	bob.await("disconnected kicked", 1)
	bob.Shows("Take a [b]break[/b]")
	admin.Must("POST", "/bans", apptest.JSON{"account": "alice", "reason": "Too fast"}, nil)
	alice.await("disconnected banned", 1)
	alice.Shows("Too fast")
}

func TestGodotAsksForASecondFactor(t *testing.T) {
	r := serve(t)
	api := r.hero("Alice").api
	var key struct{ Secret string }
	api.Must("POST", "/account/totp", nil, &key)
	code, err := totp.GenerateCode(key.Secret, time.Now())
	r.check(err)
	var recovery struct {
		Codes []string `json:"recovery_codes"`
	}
	api.Must("PUT", "/account/totp", apptest.JSON{"current_password": apptest.Password, "code": code}, &recovery)

	c := r.client()
	c.fill("username", "alice")
	c.fill("password", apptest.Password)
	c.Click("Log in")
	c.Shows("Code from your authenticator")
	c.fill("code", recovery.Codes[0])
	c.Click("Log in")
	c.Shows("Choose a character")
}

func TestGodotRemembersItsSettings(t *testing.T) {
	t.Parallel()
	cmd := godottest.Command(t, godottest.Project())
	again := godottest.Command(t, godottest.Project())
	again.Env = cmd.Env

	first := godottest.StartWith(t, cmd)
	first.Do(`app.screen.server.set_text("not an address")`)
	first.Click("Log in")
	first.Shows("must begin with https://")
	first.Do(`Settings.change("sensitivity", 2.5)`)
	first.Click("Settings")
	first.Click("W")
	first.Press("S") // which was Back's
	first.Quit()

	second := godottest.StartWith(t, again)
	second.Until(`app.screen.server.text == "not an address" and Settings.sensitivity == 2.5`)
	second.Click("Settings")
	second.Shows("Forward\nS\nBack\nW")
}

func TestGodotCase16ChatIsShownLiterally(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.stand()
	mallory := r.bot("Mallory")
	for _, line := range []string{"hi\nServer: restart", "[color=red]red[/color] <b>bold</b>", "ab\u202ecd"} {
		r.check(mallory.Say("world", line))
	}
	c.Shows("cd")
	// The log itself must hold too, against a plugin that does not clean its text.
	c.Do(`app.game.chat.add_line("local", "[url]Eve", "one\n[system] two")`)

	var lines []string
	for line := range strings.Lines(godottest.Eval[string](c.Puppet, "app.game.chat.lines.get_parsed_text()")) {
		if !strings.HasPrefix(line, "[system] ") || strings.Contains(line, "two") {
			lines = append(lines, line)
		}
	}
	want := "[world] Mallory: hi Server: restart\n" +
		"[world] Mallory: [color=red]red[/color] <b>bold</b>\n" +
		"[world] Mallory: abcd\n" +
		"[local] [url]Eve: one [system] two"
	if got := strings.Join(lines, ""); got != want {
		t.Errorf("the chat shows\n%s\nwant\n%s", got, want)
	}
}

// The id as an RPC's argument is in TestGodotTutorials.
func TestGodotCase26LargeCharacterIDKeepsEveryDigit(t *testing.T) {
	const id = "9007199254740993"
	r := serve(t)
	_, err := dbtest.Connect(t, r.site.DatabaseURL).Exec(t.Context(), "ALTER TABLE characters ALTER id RESTART WITH "+id)
	r.check(err)
	alice := r.hero("Alice")
	if alice.ID != id {
		t.Fatalf("the character's id is %s", alice.ID)
	}
	// One digit wrong would ask to play a character that does not exist.
	c := r.client()
	c.choose(alice)
	c.Until(`Waystone.character == "Alice"`)
}
