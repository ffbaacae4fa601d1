package clienttest

import (
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotCase07ResumesWhenItsPortChanges(t *testing.T) {
	for _, transport := range []string{"DTLS", "ENET"} {
		t.Run(transport, func(t *testing.T) {
			r := serve(t)
			pass := r.hero("Alice").pass()
			relay := r.relay(&pass, netsim.Conditions{})
			c := r.client()
			c.use(transport)
			c.paste(pass) // with no login, only the ticket can bring it back
			c.walk("S", 2)

			c.Do(`key("D", true)`)
			relay.Rebind()
			start := time.Now()
			c.await("zone_entered island", 2)
			t.Logf("playing again after %v", time.Since(start))
			c.Do(`key("D", false)`)
			c.walk("S", 2)
			c.Until(`Waystone.character == "Alice" and events.count("resumed") > 0 and not app.game.hud.notice.visible`)
			c.never("disconnected")

			if bot, err := bots.Join(t.Context(), pass, bots.Options{}); err == nil {
				bot.Close()
				t.Error("the first token joined a second time")
			}
		})
	}
}

func TestGodotDoesNotTakeACharacterBackAfterAnOutage(t *testing.T) {
	r := serve(t)
	alice := r.hero("Alice")
	c := r.client()
	c.choose(alice) // logged in, so it could get a fresh token
	c.stand()

	// It misses the news of being replaced, as it would in an outage.
	c.Do(`Waystone._session.on_closing.disconnect(Waystone._on_closing)`)
	elsewhere, err := bots.Join(t.Context(), alice.pass(), bots.Options{})
	r.check(err)
	defer elsewhere.Close()
	c.await("disconnected replaced", 1)
	if err := elsewhere.Err(); err != nil {
		t.Errorf("the newer client was put out: %v", err)
	}
}

// sleepThroughTicket lets the client's ticket expire while it hears nothing from the
// server, as in a long sleep. It stays frozen until during has returned.
func (c client) sleepThroughTicket(during func()) {
	c.r.Helper()
	signer, err := playtoken.New(c.r.Context(), dbtest.Connect(c.r, c.r.site.DatabaseURL))
	c.r.check(err)
	ticket, err := signer.Verify(godottest.Eval[string](c.Puppet, `Waystone._connection._target["token"]`))
	c.r.check(err)
	expired, _, err := signer.Sign(ticket.Grant, -time.Minute)
	c.r.check(err)
	c.Do(`[Waystone._session.on_closing.disconnect(Waystone._on_closing), Waystone._connection.keep_ticket(%q)]`, expired)
	c.Freeze(during)
}

func TestGodotStaysReplacedWhenItsTicketHasExpired(t *testing.T) {
	r := serve(t)
	alice, c := r.hero("Alice"), r.client()
	c.choose(alice)
	c.stand()

	var phone *bots.Client
	c.sleepThroughTicket(func() {
		var err error
		phone, err = bots.Join(t.Context(), alice.pass(), bots.Options{Patient: true})
		r.check(err)
		t.Cleanup(phone.Close)
	})
	c.Until(`"disconnected replaced" in events or "resumed" in events`)
	c.never("resumed")
	if err := phone.Err(); err != nil {
		t.Errorf("the newer client was put out: %v", err)
	}
}

func TestGodotComesBackFromASleepLongerThanItsTicket(t *testing.T) {
	r := serve(t, "WAYSTONE_CLIENT_TIMEOUT=5s")
	alice, c := r.hero("Alice"), r.client()
	c.choose(alice)
	stopped := c.walk("S", 1)

	c.sleepThroughTicket(func() {
		apptest.Eventually(t, "the sleeping client has timed out", func() bool { return !alice.online() })
	})
	c.await("zone_entered island", 2)
	r.samePlace("after the sleep", c.stand(), stopped)
	c.never("disconnected")
}

func TestGodotCase03StaysInThroughAStall(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.stand()
	c.Do("stall(15)")
	c.walk("S", 2)
	c.never("disconnected")
	if entered := godottest.Eval[int](c.Puppet, `events.count("zone_entered island")`); entered != 1 {
		t.Errorf("it had to join again: %q", c.Events())
	}
}

func TestGodotComesBackAfterARestart(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	stopped := c.walk("S", 3)

	c.expectDTLSFailures()
	r.server.Stop()
	c.Shows("Reconnecting")
	// The game port is another one now, which only the portal can tell it.
	r.site.With("WAYSTONE_PORTAL_ADDR=" + strings.TrimPrefix(r.server.Portal, "http://")).Start("serve")
	c.await("zone_entered island", 2)
	r.samePlace("after the restart", c.stand(), stopped)
}

func TestGodotComesBackFromANodeThatSentNoTicket(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.Do(`Waystone._session.on_ticket.disconnect(Waystone._on_ticket)`)
	c.choose(r.hero("Alice"))
	c.stand()

	c.expectDTLSFailures()
	r.server.Stop()
	r.site.With("WAYSTONE_PORTAL_ADDR=" + strings.TrimPrefix(r.server.Portal, "http://")).Start("serve")
	c.await("zone_entered island", 2)
}

func TestGodotGivesUpOnAServerThatStaysAway(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.use("ENET")
	c.Do(`Waystone.set("resume_seconds", 1.0)`)
	c.paste(r.hero("Alice").pass())
	c.stand()
	r.server.Kill()
	c.await("disconnected unreachable", 1)
	c.Shows("does not answer")
}

func TestGodotFollowsADrainAndSurvivesADeadNode(t *testing.T) {
	godottest.Need(t)
	t.Parallel()
	site := apptest.NewSite(t)
	r := &realm{t, site, site.Start("web")}
	node := func(name string) *apptest.Process {
		p := site.With("WAYSTONE_NODE_NAME=" + name).Start("game")
		apptest.Eventually(t, name+" is ready", p.Ready)
		return p
	}
	first := node("first")
	c := r.client()
	c.expectDTLSFailures()
	c.paste(r.hero("Alice").pass())
	stopped := c.walk("S", 3)

	second := node("second")
	first.Stop()
	c.await("zone_entered island", 2)
	r.samePlace("after the hand-over", c.stand(), stopped)
	c.never("interrupted restarting")
	c.never("interrupted moved")

	node("third")
	second.Kill()
	c.await("zone_entered island", 3)
	r.samePlace("after its node died", c.stand(), stopped)
	c.walk("S", 1)
}

func TestGodotWalksThroughAPortal(t *testing.T) {
	r := serve(t)
	alice, c := r.hero("Alice"), r.client()
	c.paste(alice.pass())
	c.Shows("To the Ember Wastes")
	r.site.Admin(r.server).Must("POST", "/characters/"+alice.ID+"/teleport", apptest.JSON{"zone": "island", "x": 256, "z": 234.5}, nil)
	c.await("teleported", 2)
	c.stand()
	c.Do(`walk("W", 1.4)`) // into the arch, which reaches from z = 233.5 to 230.5
	c.await("zone_entered ember", 1)
	c.Shows("To Waystone Isle")
	r.samePlace("in the new zone", c.stand(), place{128, 0, 128})
	c.walk("D", 1)
}

func TestGodotShowsItsPlaceInTheQueue(t *testing.T) {
	r := serve(t, "WAYSTONE_MAX_PLAYERS=1")
	bob := r.bot("Bob")
	first, second := r.client(), r.client()
	first.choose(r.hero("Alice"))
	first.Shows("number 1 in the queue")
	second.choose(r.hero("Carol"))
	second.Shows("number 2 in the queue")

	bob.Close()
	first.stand()
	second.Shows("number 1 in the queue")
	second.Click("Cancel")
	second.Shows("Carol  ·  level 1")
}
