package clienttest

import (
	"context"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// startInVillage returns the setting for the sample world with its start moved.
func startInVillage(t *testing.T, replacements ...string) string {
	t.Helper()
	r, dir := &realm{T: t}, t.TempDir()
	r.check(os.CopyFS(dir, os.DirFS(filepath.Join(apptest.Root(), "content"))))
	zones := filepath.Join(dir, "zones.toml")
	replacements = append(replacements, "start = true\n", "", "[zones.village]\n", "[zones.village]\nstart = true\n")
	r.write(zones, strings.NewReplacer(replacements...).Replace(r.read(zones)))
	return "WAYSTONE_CONTENT_DIR=" + dir
}

// proxyLevels returns the address of a portal whose nth request for a level, from
// 1, goes to intercept first. That returns whether it has answered.
func (r *realm) proxyLevels(intercept func(n int64, w http.ResponseWriter) bool) (string, *atomic.Int64) {
	r.Helper()
	portal, err := url.Parse(r.server.Portal)
	r.check(err)
	forward, requests := httputil.NewSingleHostReverseProxy(portal), new(atomic.Int64)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if !strings.Contains(req.URL.Path, "/levels/") || !intercept(requests.Add(1), w) {
			forward.ServeHTTP(w, req)
		}
	}))
	r.Cleanup(proxy.Close)
	return proxy.URL, requests
}

// walkTo walks in a straight line to each place of the content in turn.
func (c client) walkTo(places ...string) place {
	c.r.Helper()
	for _, to := range places {
		c.Do("walk_up_to(Waystone.position_of(%s), 0.4)", to)
		c.Until("not is_walking")
	}
	return c.stand()
}

func TestGodotPlaysInTheVillage(t *testing.T) {
	r := serve(t, startInVillage(t, `spawn = "arrival"`, `spawn = "inn_front"`))
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.stand()
	c.Shows("To the Crypt")
	c.Until("Waystone.terrain == null and Waystone.level.markers.has('arrival')")

	for of, want := range map[string]place{
		`"upstairs"`: {-10, 3.5, -14}, "[-10, -14]": {-10, 0, -14}, "[-10, 4.5, -14]": {-10, 3.5, -14},
		"[10, -1.5, 0]": {10, -2.5, 0}, "[36.5, 22.5]": {36.5, 1, 22.5},
	} {
		got := godottest.Eval[place](c.Puppet, "numbers_of(Waystone.position_of(%s))", of)
		if got.distance(want) > 0.01 || math.Abs(got[1]-want[1]) > 0.06 {
			t.Errorf("the place %s is at %v, want %v", of, got, want)
		}
	}
	c.Until(`not Waystone.position_of("nowhere").is_finite()`)

	const doorNode = `app.find_child("inn_door", true, false).open`
	c.walkTo(`"inn_hall"`)
	c.await("opened inn_door", 1)
	c.await("closed inn_door", 1)
	c.Until("not " + doorNode)
	c.walkTo("[-10, -11]")
	c.Until(doorNode + ` and Waystone.level.is_door_open("inn_door")`)
	c.Until(`nearest("Piers") != null`)
	if lodger := godottest.Eval[place](c.Puppet, `place_of("Piers")`); math.Abs(lodger[1]-3.5) > 0.06 {
		t.Errorf("the lodger is drawn at %v, and not upstairs", lodger)
	}
}

func TestGodotGoesThroughAPortalToTheCrypt(t *testing.T) {
	r := serve(t, startInVillage(t, `spawn = "arrival"`, `spawn = "crypt_steps"`))
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.stand()
	c.Do(`walk_up_to(Waystone.position_of("to_crypt"), 0.4)`)
	c.Until("not is_walking")
	c.Do(`Waystone.player.set("yaw", 2.0)`)
	c.await("zone_entered crypt", 1)
	c.stand()
	c.Until(`Waystone.player.yaw == Waystone.level.markers.entrance.yaw`)
	c.Shows("To Millbrook")
	if at := c.walkTo(`"stairs_bottom"`); math.Abs(at[1]+3) > 0.3 {
		t.Errorf("at the foot of the stairs the character is at %v", at)
	}
}

func TestGodotShowsTheCollisionOfALevelWithNoScene(t *testing.T) {
	dir := t.TempDir()
	files := &realm{T: t}
	files.write(filepath.Join(dir, "cellar.level"), files.read(filepath.Join(apptest.Root(), "content/levels/crypt.level")))
	files.write(filepath.Join(dir, "zones.toml"), "[zones.cellar]\nname = \"Cellar\"\nlevel = \"cellar.level\"\n")
	r := serve(t, "WAYSTONE_CONTENT_DIR="+dir)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.walk("W", 1)
	c.Until(`Waystone.position_of(Waystone.content.zones.cellar.spawn) == Waystone.position_of("entrance")`)
	c.Until(`app.find_child("Collision", true, false).get_aabb().has_point(Waystone.position_of("tomb_lord"))`)
}

func TestGodotPrefersAShippedLevelAndThenItsCache(t *testing.T) {
	r := serve(t, startInVillage(t))
	portal, requests := r.proxyLevels(func(int64, http.ResponseWriter) bool { return false })
	alice, c, shipped := r.hero("Alice"), r.client(), t.TempDir()
	c.fill("server", portal)
	c.Do(`Waystone.set("content_folder", %q)`, shipped)
	join := func(with string, wantRequests int64) {
		t.Helper()
		c.fill("server", portal)
		c.paste(alice.pass())
		c.stand()
		c.Do("Waystone.leave()")
		if got := requests.Load(); got != wantRequests {
			t.Fatalf("with %s there have been %d downloads, want %d", with, got, wantRequests)
		}
		apptest.Eventually(t, "Alice has left", func() bool { return !alice.online() })
	}
	ship := func(name string) {
		r.write(filepath.Join(shipped, "levels/village.level"), r.read(filepath.Join(apptest.Root(), "content/levels", name)))
	}

	ship("village.level")
	join("the level shipped", 0)
	ship("crypt.level")
	join("another bake shipped", 1)
	join("the level cached", 1)
	cached := godottest.Eval[string](c.Puppet, `user_folder() + "/waystone/levels/" + Waystone.content.zones.village.level_hash + ".level"`)
	whole := r.read(cached)
	r.write(cached, whole[:len(whole)-4]+"oops")
	join("a damaged cache", 2)
	join("the cache mended", 2)
}

func TestGodotWaitsForASlowLevel(t *testing.T) {
	for _, transport := range []string{"DTLS", "WEBSOCKET"} {
		t.Run(transport, func(t *testing.T) {
			r := serve(t, startInVillage(t), "WAYSTONE_CLIENT_TIMEOUT=5s")
			arrived := make(chan struct{})
			portal, _ := r.proxyLevels(func(n int64, w http.ResponseWriter) bool {
				switch n {
				case 1:
					w.WriteHeader(http.StatusBadGateway)
				case 2:
					_, _ = w.Write([]byte("WAYLEVEL"))
				default:
					select {
					case <-arrived:
					case <-t.Context().Done():
					}
				}
				return n < 3
			})
			bob, c := r.bot("Bob"), r.client()
			c.use(transport)
			c.fill("server", portal)
			c.paste(r.hero("Alice").pass())
			c.Shows("Loading Millbrook…")
			c.Do(`[app.game.set_process(false), Waystone.player.set("direction", Vector2(0, -1))]`)
			r.check(bob.Until(t.Context(), func() bool { _, seen := bob.Sees("Alice"); return seen }))
			before, _ := bob.Sees("Alice")
			r.check(bob.Say("zone", "Still loading?"))
			time.Sleep(6 * time.Second) // past the timeout
			if after, seen := bob.Sees("Alice"); !seen || after.Position != before.Position {
				t.Errorf("Alice went from %v to %v, and is seen: %t", before.Position, after.Position, seen)
			}
			if strings.Contains(godottest.Eval[string](c.Puppet, "app.game.chat.lines.get_parsed_text()"), "Still loading?") {
				t.Error("a call reached the game before zone_entered")
			}
			c.Do("app.game.set_process(true)")
			close(arrived)
			c.Shows("Bob: Still loading?")
			c.walk("W", 1)
			if events := c.Events(); !slices.Equal(events[:3], []string{"zone_loading village", "zone_entered village", "joined"}) {
				t.Errorf("the events were %q", events)
			}
			c.never("interrupted")
		})
	}
}

func TestGodotSaysWhyALevelCannotBeLoaded(t *testing.T) {
	r := serve(t, startInVillage(t))
	portal, _ := r.proxyLevels(func(_ int64, w http.ResponseWriter) bool {
		_, _ = w.Write([]byte("<html>Please log in to the hotel's network</html>"))
		return true
	})
	alice, c := r.hero("Alice"), r.client()
	c.fill("server", portal)
	c.paste(alice.pass())
	c.await("disconnected no_level", 1)
	c.Shows("The level cannot be loaded. This is not a level file.")
	apptest.Eventually(t, "Alice has left", func() bool { return !alice.online() })
}

func TestGodotIsHandedOverAndResumesInALevel(t *testing.T) {
	godottest.Need(t)
	t.Parallel()
	site := apptest.NewSite(t, startInVillage(t, `spawn = "arrival"`, `spawn = "stairs_bottom"`))
	r := &realm{t, site, site.Start("web")}
	node := func(name string) *apptest.Process {
		p := site.With("WAYSTONE_NODE_NAME=" + name).Start("game")
		apptest.Eventually(t, name+" is ready", p.Ready)
		return p
	}
	first, c := node("first"), r.client()
	c.expectDTLSFailures()

	// The first hand-over comes while the level is still on its way.
	loading, arrive := context.WithCancel(t.Context())
	defer arrive()
	portal, _ := r.proxyLevels(func(int64, http.ResponseWriter) bool { <-loading.Done(); return false })
	c.fill("server", portal)
	c.paste(r.hero("Alice").pass())
	c.await("zone_loading village", 1)
	second := node("second")
	first.Stop()
	c.await("zone_loading village", 2)
	arrive()
	c.await("joined", 1)

	c.stand()
	upstairs := c.walkTo(`"stairs_top"`)
	c.Do(`Waystone.player.set("yaw", 2.0)`)
	stillThere := func(when string, entries int) {
		t.Helper()
		c.await("zone_entered village", entries)
		at := c.stand()
		r.samePlace(when, at, upstairs)
		if yaw := godottest.Eval[float64](c.Puppet, "Waystone.player.yaw"); math.Abs(at[1]-3.5) > 0.06 || yaw != 2 {
			t.Errorf("%s the character is at %v with a yaw of %v", when, at, yaw)
		}
	}

	third := node("third")
	second.Stop()
	stillThere("after the hand-over", 2)
	node("fourth")
	third.Kill()
	stillThere("after its node died", 3)
	c.walkTo(`"stairs_bottom"`)
}
