package clienttest

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// A realm is a running server.
type realm struct {
	*testing.T
	site   *apptest.Site
	server *apptest.Process
}

func serve(t *testing.T, env ...string) *realm {
	t.Helper()
	godottest.Need(t)
	t.Parallel()
	site := apptest.NewSite(t, env...)
	return &realm{t, site, site.Start("serve")}
}

func (r *realm) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// A hero is a character with an account of the same name in lower case.
type hero struct {
	ID, Name string
	api      apptest.API
}

func (r *realm) hero(name string) hero {
	r.Helper()
	h := hero{api: apptest.NewAPI(r, r.server.Portal).Register(strings.ToLower(name))}
	h.api.Must("POST", "/characters", apptest.JSON{"name": name}, &h)
	return h
}

func (h hero) pass() (pass cluster.Pass) {
	h.api.Must("POST", "/characters/"+h.ID+"/play", nil, &pass)
	return pass
}

func (h hero) online() bool {
	var character struct{ Online bool }
	h.api.Must("GET", "/characters/"+h.ID, nil, &character)
	return character.Online
}

// bot joins a new character through the Go client.
func (r *realm) bot(name string) *bots.Client {
	r.Helper()
	bot, err := bots.Join(r.Context(), r.hero(name).pass(), bots.Options{})
	r.check(err)
	r.Cleanup(bot.Close)
	return bot
}

// relay puts a bad network between a pass and its node.
func (r *realm) relay(pass *cluster.Pass, conditions netsim.Conditions) *netsim.Relay {
	r.Helper()
	relay, err := netsim.NewRelay(fmt.Sprintf("%s:%d", pass.Host, pass.Port), conditions, 1)
	r.check(err)
	r.Cleanup(relay.Close)
	pass.Port = int(relay.Addr().Port())
	return relay
}

// A client is the example game.
type client struct {
	*godottest.Puppet
	r *realm
}

func (r *realm) client() client { return r.adopt(godottest.Start(r)) }

func (r *realm) adopt(puppet *godottest.Puppet) client {
	c := client{puppet, r}
	c.fill("server", r.server.Portal)
	return c
}

// expectDTLSFailures excuses what Godot logs when a handshake finds no server, or
// the wrong one.
func (c client) expectDTLSFailures() { c.Expect("TLS handshake error", "mbed_dtls.cpp") }

// fill types into a field of the screen that is showing.
func (c client) fill(field, text string) {
	c.r.Helper()
	c.Do("app.screen.%s.set_text(%q)", field, text)
}

// choose goes from the login screen to pressing Play.
func (c client) choose(h hero) {
	c.r.Helper()
	c.fill("username", strings.ToLower(h.Name))
	c.fill("password", apptest.Password)
	c.Click("Log in")
	c.Click("Choose a character")
	c.Click("Play")
}

// paste joins from the login screen with a play reply.
func (c client) paste(pass cluster.Pass) {
	c.r.Helper()
	text, err := json.Marshal(pass)
	c.r.check(err)
	c.fill("play_reply", string(text))
	c.Click("Join with the play reply")
}

// stand waits until the character is in the world, and at rest where the server
// has it.
func (c client) stand() place {
	c.r.Helper()
	c.Until("Waystone.own != null and is_settled()")
	return c.place()
}

func (c client) place() place { return godottest.Eval[place](c.Puppet, "place_of(Waystone.character)") }

// walk holds a key until the character has gone some metres.
func (c client) walk(key string, metres float64) place {
	c.r.Helper()
	c.stand()
	before := godottest.Eval[int](c.Puppet, `events.count("walked")`)
	c.Do("walk(%q, %f)", key, metres)
	c.await("walked", before+1)
	return c.stand()
}

// await waits until the addon has signalled event that many times.
func (c client) await(event string, times int) {
	c.r.Helper()
	c.Until("events.count(%q) >= %d", event, times)
}

func (c client) never(event string) {
	c.r.Helper()
	if events := c.Events(); slices.ContainsFunc(events, func(e string) bool { return strings.HasPrefix(e, event) }) {
		c.r.Errorf("the events include %q: %q", event, events)
	}
}

type place [3]float64

func (p place) distance(to place) float64 { return math.Hypot(p[0]-to[0], p[2]-to[2]) }

func (r *realm) samePlace(what string, got, want place) {
	r.Helper()
	if got.distance(want) > 0.02 {
		r.Errorf("%s the character is at %v, want %v", what, got, want)
	}
}

func (r *realm) write(path, text string) {
	r.Helper()
	r.check(os.MkdirAll(filepath.Dir(path), 0o755))
	r.check(os.WriteFile(path, []byte(text), 0o644))
}

func (r *realm) read(path string) string {
	r.Helper()
	data, err := os.ReadFile(path)
	r.check(err)
	return string(data)
}
