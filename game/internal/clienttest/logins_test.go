package clienttest

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
	"github.com/waystone-mmo/waystone/test/logintest"
)

func (c client) enterAsGuest() (name string) {
	c.r.Helper()
	c.Click("Play as a guest")
	c.await("joined", 1)
	return godottest.Eval[string](c.Puppet, "Waystone.character")
}

func TestGodotGivesEachWindowItsOwnGuestUntilItIsClaimed(t *testing.T) {
	r := serve(t)
	home := godottest.Command(t, godottest.Project()).Env
	window := func() client {
		cmd := godottest.Command(t, godottest.Project())
		cmd.Env = home
		return r.adopt(godottest.StartWith(t, cmd))
	}
	first, second := window(), window()
	name := first.enterAsGuest()
	if other := second.enterAsGuest(); other == name {
		t.Fatalf("both windows are %s", name)
	}

	first.Do(`Waystone.say("world", "too soon")`)
	first.Shows("Guests cannot do that")
	second.Do(`Waystone.portal.call_deferred("claim", "bob", %q)`, apptest.Password)
	second.Until("not Waystone.portal.has_guest()")
	apptest.Eventually(t, "the claim reaches the zone", func() bool {
		second.Do(`Waystone.say("world", "claimed")`)
		return strings.Contains(first.Text(), "claimed")
	})
	second.never("disconnected")

	first.Quit()
	first = window()
	first.fill("username", "alice")
	first.fill("password", apptest.Password)
	first.Do("app.screen.call_deferred(\"claim\")")
	first.Click("Choose a character")
	first.Shows(name)
}

func TestGodotLogsInThroughABrowser(t *testing.T) {
	discord := logintest.NewDiscord(t)
	discord.As(logintest.User{ID: "7", Name: "nora"})
	r := serve(t, environment(discord.Settings())...)
	c, browser := r.client(), pagetest.NewClient(t, "")
	// The field for a play reply stands in for the system's browser.
	opened := func(button string) (link string) {
		c.fill("play_reply", "")
		c.Do(`Waystone.portal.set("open_browser", app.screen.play_reply.set_text)`)
		c.Click(button)
		c.Until(`app.screen.play_reply.text != ""`)
		return godottest.Eval[string](c.Puppet, "app.screen.play_reply.text")
	}
	onward := func(reply *pagetest.Reply) *pagetest.Reply {
		return browser.Get(reply.Header.Get("Location") + strings.TrimPrefix(reply.Header.Get("Refresh"), "0; url="))
	}

	name := c.enterAsGuest()
	c.Do("Waystone.leave()")
	c.Click("Worlds")
	c.Click("Log out")
	c.Click("Claim my guest")
	link := opened("Or claim it with Discord")
	onward(onward(onward(browser.Post(link)))).Want(200, "return to the game")
	c.Click("Log out")
	c.Until("not Waystone.portal.has_guest()")

	opened("Log in with a browser")
	c.Click("Cancel")
	c.Shows("was not finished")

	c.Do(`Waystone.portal.set("listen_for_browser", false)`)
	link = opened("Log in with a browser")
	onward(onward(browser.Get(r.server.Portal + "/login/discord"))).Want(303)
	code := regexp.MustCompile(`game-code">([\w-]+)`).FindStringSubmatch(browser.Post(link).Text)[1]
	c.Do(`Waystone.portal.enter_browser_code("AAAA-AAAA-AAAA")`)
	c.Shows("That code is wrong")
	c.Do("Waystone.portal.enter_browser_code(%q)", strings.ToLower(code))
	c.Click("Choose a character")
	c.Shows(name)
}

func TestGodotLinksSteamToAGuestInAFolderOfItsChoice(t *testing.T) {
	steam := logintest.NewSteam(t)
	c := serve(t, environment(steam.Settings())...).client()
	ticket := func() string { return steam.Issue(logintest.SteamTicket{SteamID: "7"}) }
	folder := t.TempDir()
	saved := func() []string {
		files, _ := filepath.Glob(filepath.Join(folder, "*"))
		return files
	}
	c.Do(`Waystone.portal.guests.set("folder", %q)`, folder)
	c.Do(`Waystone.portal.guests.set("slot", 5)`)
	name := c.enterAsGuest()
	if files := saved(); len(files) != 1 || !strings.HasSuffix(files[0], "-5.txt") {
		t.Errorf("the folder has %q", files)
	}

	c.Do(`Waystone.portal.call_deferred("link", "steam", %q)`, ticket())
	apptest.Eventually(t, "the credential is erased", func() bool { return len(saved()) == 0 })
	c.Do(`Waystone.portal.set("token", "")`)
	c.Do(`Waystone.portal.call_deferred("log_in_with", "steam", %q)`, ticket())
	c.Until(`Waystone.portal.token != ""`)
	c.Do("Waystone.leave()")
	c.Shows("Worlds")
	c.Shows(name)
}

func environment(settings map[string]string) (env []string) {
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	return env
}
