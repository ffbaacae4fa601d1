package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/report"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

const script = `
command{name = "bite", run = function(p)
  local pet = zone.spawn{name = p:name() .. "'s wolf", position = p:position()}
  pet:record_value("health", 12, 40)
  pet:record_event("ability", p, "Bite")
  p:record_event("death")
end}
command{name = "cheat", run = function(p)
  zone.report(p:name(), "Found the hidden chest.", function(err) p:tell(err or "filed") end)
end}`

const islands = `
zones.yard = { name = "The Yard", start = true, spawn = [16, 16], terrain = { size = 32, height = 1, water = 0, trees = 0 } }
zones.cave = { name = "The Cave", spawn = [16, 16], terrain = { size = 32, height = 1, water = 0, trees = 0 } }`

// A scene is a world in which everyone is in one room of the channel "party".
type scene struct {
	*gametest.World
	t                 *testing.T
	content           fstest.MapFS
	ann, bob, cy, mod *gametest.Client
	site              *pagetest.Site
	panel             *pagetest.Client
}

func newScene(t *testing.T, database bool) *scene {
	t.Helper()
	t.Parallel()
	party := game.Plugin{ID: "party", Requires: []string{chat.ID}, Setup: func(s game.Setup) error {
		chats, err := game.Use[*chat.Service](s)
		channel := chats.AddChannel(s, chat.ChannelSpec{Name: "party", Command: "p"})
		game.On(s, func(_ game.Zone, e *game.Joined) {
			if e.Player.Name() != "Bob" || e.Player.Zone().ID() == "yard" {
				channel.Join(e.Player, "1")
			}
		})
		return err
	}}
	s := &scene{t: t, content: fstest.MapFS{"zones.toml": {Data: []byte(islands)}, "scripts/test.lua": {Data: []byte(script)}}}
	s.World = gametest.New(t, gametest.Config{Plugins: []game.Plugin{chat.Plugin(), lua.Plugin(), report.Plugin(), party}, Content: s.content, Database: database})
	s.ann, s.bob, s.cy = s.Join(gametest.Character{Name: "Ann"}), s.Join(gametest.Character{Name: "Bob"}), s.Join(gametest.Character{Name: "Cyrus"})
	s.mod = s.Join(gametest.Character{Name: "Mona", Role: game.RoleModerator})
	if database {
		s.openPanel()
	}
	return s
}

func (s *scene) openPanel() {
	s.site = pagetest.New(s.t, s.World)
	s.panel = webtest.Checked(s.t, s.site.Admin(s.mod))
}

// say returns what the speaker is told of it.
func (s *scene) say(c *gametest.Client, line string) string {
	s.t.Helper()
	c.Told()
	c.Say("local", line)
	s.Settle()
	s.Advance(250 * time.Millisecond)
	return strings.Join(c.Told(), "\n")
}

func (s *scene) expect(c *gametest.Client, line, want string) {
	s.t.Helper()
	if got := s.say(c, line); !strings.Contains(got, want) {
		s.t.Fatalf("%s is answered with %q, want %q", line, got, want)
	}
}

func (s *scene) replay(id int) *pagetest.Reply {
	s.t.Helper()
	return s.panel.Call("GET", fmt.Sprintf("/reports/%d/replay", id), nil).Want(http.StatusOK)
}

func (s *scene) value(sql string) (value string) {
	s.t.Helper()
	if err := s.SQL().QueryRow(s.t.Context(), "SELECT ("+sql+")::text").Scan(&value); err != nil {
		s.t.Fatal(err)
	}
	return value
}

func (s *scene) holds(sql, want string) {
	s.t.Helper()
	if got := s.value(sql); got != want {
		s.t.Errorf("%s gives %s, want %s", sql, got, want)
	}
}

func (s *scene) exec(sql string) {
	s.t.Helper()
	if _, err := s.SQL().Exec(s.t.Context(), sql); err != nil {
		s.t.Fatal(err)
	}
}

func TestReportsShareAClipButNotTheirWhispersAndDeletionErasesAnAccount(t *testing.T) {
	s := newScene(t, true)
	s.say(s.bob, "out loud")
	s.say(s.bob, "/w Ann for her alone")
	s.say(s.ann, "/w Bob her answer")
	s.say(s.bob, "/w Cyrus for him alone")
	s.say(s.mod, "/w Ann from an outsider")
	s.say(s.mod, "/p a third member")
	s.say(s.bob, "/p to the party")
	s.say(s.cy, "BOB, stop, or I call Bobby")
	s.say(s.bob, "/bite")
	s.Zone("").Transfer(game.Transfer{Reason: "loot", Moves: []game.Move{{To: s.bob.Player(), Item: game.Gold, Count: 5}}}, nil)
	s.Settle()
	if err := s.bob.Player().Travel(game.Destination{Zone: "cave"}); err != nil {
		t.Fatal(err)
	}
	s.Advance(time.Second)
	s.say(s.ann, "/p once he is out of it")
	s.bob.Leave()

	s.expect(s.ann, "/report bob Bob threatened me", "Thank you")
	s.say(s.cy, "between the reports")
	s.cy.Call(rpc.Report, "file", "Bob", "same here")
	s.Settle()
	if calls := s.cy.Calls(rpc.Report); len(calls) != 2 || calls[1].Args[0] != true {
		t.Errorf("the window is answered with %v", calls)
	}
	s.holds("SELECT count(*) FROM clips", "2") // the yard's and the cave's
	s.holds("SELECT count(*) FROM report_clips", "4")
	s.holds("SELECT count(*) FROM clip_lines WHERE text ~ 'outsider|third'", "0")
	s.replay(1).Want(http.StatusOK, "out loud", "for her alone", "her answer", "to the party", "The Cave", `"name":"Cyrus"`,
		"Bob's wolf", `"kind":"ability"`, `"kind":"death"`, ",12,40]", "gets 5 Gold (loot)").Lacks("for him alone", "once he is out")
	s.replay(2).Want(http.StatusOK, "for him alone", "to the party", "between the reports").Lacks("for her alone", "her answer")
	s.holds("SELECT string_agg(detail, ', ' ORDER BY id) FROM audit_log WHERE action = 'report.replay'", "report 1, report 2")

	if err := s.bob.DeleteAccount(); err != nil {
		t.Fatal(err)
	}
	s.expect(s.ann, "/report Cyrus he too", "Thank you") // which cuts the clip again, from a ring that still has Bob
	for id := 1; id <= 3; id++ {
		s.replay(id).Want(http.StatusOK, "[deleted], stop, or I call Bobby", "[deleted]'s wolf").Lacks(`"Bob`, "BOB", "out loud", "alone", "to the party")
	}
	s.replay(1).Want(http.StatusOK, "[deleted] threatened me", "her answer")
	if err := s.ann.DeleteAccount(); err != nil {
		t.Fatal(err)
	}
	s.replay(1).Lacks("Ann", "threatened", "her answer")
	s.panel.Get("/reports/1").Want(http.StatusOK, "a deleted account")
	s.panel.Call("POST", "/reports/1/close", pagetest.JSON{"outcome": "ban", "reason": "x"}).Want(http.StatusConflict, "deleted")
}

func TestCase31BadReportsAreRefusedAndNoneIsShedByARenameOrADeletion(t *testing.T) {
	s := newScene(t, true)
	s.expect(s.ann, "/report Bob", "give their name and then")
	s.expect(s.ann, "/report Nobody x", "Nobody has that name")
	s.expect(s.ann, "/report Ann x", "yourself")
	s.ann.Call(rpc.Report, "file", "Bob", strings.Repeat("é", game.MaxReportLength+1))
	s.Settle()
	if calls := s.ann.Calls(rpc.Report); len(calls) != 2 || calls[1].Args[0] != false || !strings.Contains(calls[1].Args[1].(string), "too long") {
		t.Errorf("the window is answered with %v", calls)
	}

	s.Advance(5 * time.Second)
	s.exec("UPDATE characters SET name = 'Saint', name_key = 'salnt' WHERE name = 'Bob'")
	s.expect(s.ann, "/report Bob renamed", "Thank you")
	if err := s.cy.Delete(); err != nil {
		t.Fatal(err)
	}
	s.expect(s.ann, "/report Cyrus deleted", "Thank you")
	s.expect(s.ann, "/report Mona third", "Thank you")
	s.expect(s.ann, "/report Mona fourth", "Wait a few minutes")
	s.expect(s.bob, "/cheat", "filed")
	s.expect(s.bob, "/cheat", "just been reported")
	s.holds("SELECT string_agg(concat_ws(' ', source, filed_by, account_id), ',' ORDER BY id) FROM reports", "player  2,player  3,player  4,plugin lua 2")
	s.site.Portal(s.ann).Call("GET", "/account/export", nil).Want(http.StatusOK, "renamed")
	s.site.Portal(s.bob).Call("GET", "/account/export", nil).Want(http.StatusOK).Lacks("renamed")
}

func TestAModeratorClaimsAndClosesAReportAndItsReportersAreTold(t *testing.T) {
	s := newScene(t, true)
	other := webtest.Checked(t, s.site.Admin(s.Join(gametest.Character{Name: "Otto", Role: game.RoleModerator})))
	s.say(s.ann, "/report Bob <b>rude</b>")
	s.say(s.cy, "/report Bob me too")
	s.say(s.bob, "/report Mona unfair")
	s.cy.Leave()
	other.Get("/reports").Want(http.StatusOK, "3 open reports", "&lt;b&gt;rude")
	other.Get("/").Want(http.StatusOK, "3 open reports")
	s.panel.Call("POST", "/reports/3/close", pagetest.JSON{"outcome": "none"}).Want(http.StatusNotFound, "no such report")

	other.Call("POST", "/reports/1/claim", nil).Want(http.StatusNoContent)
	s.panel.Call("POST", "/reports/1/claim", nil).Want(http.StatusConflict, "has claimed")
	s.panel.Call("POST", "/reports/1/close", pagetest.JSON{"outcome": "none"}).Want(http.StatusConflict, "has claimed")
	s.panel.Call("DELETE", "/reports/1/claim", nil).Want(http.StatusNoContent)
	s.panel.Call("POST", "/reports/1/close", pagetest.JSON{"outcome": "mute"}).Want(http.StatusUnprocessableEntity, "reason")
	s.panel.Call("POST", "/reports/1/close", pagetest.JSON{"outcome": "kick", "reason": "x"}).Want(http.StatusUnprocessableEntity, "outcome")
	s.ann.Told()
	s.exec("DELETE FROM nodes") // so that nothing waits for an answer
	s.panel.Get("/reports/1").Want(http.StatusOK, "Also open about this scene").Form("close").Submit("outcome", "mute", "reason", "Insults", "seconds", "600").Follow()
	other.Call("POST", "/reports/1/close", pagetest.JSON{"outcome": "none"}).Want(http.StatusConflict, "already")

	s.holds("SELECT concat_ws(' ', kind, account_id, reason, ends_at - created_at) FROM sanctions", "mute 2 Insults 00:10:00")
	s.holds("SELECT string_agg(action || ' ' || detail, '; ' ORDER BY id) FROM audit_log WHERE action IN ('mute', 'report.close')", "mute Insults (10 minutes); report.close mute: report 1, 2")
	other.Call("GET", "/reports", nil).Want(http.StatusOK, `"open":1`, "unfair").Lacks("rude", "me too")
	s.panel.Call("GET", "/reports?status=closed&q=cyrus", nil).Want(http.StatusOK, "me too", `"outcome":"mute"`).Lacks("rude")
	other.Get("/reports/3").Want(http.StatusOK, "Insults", "Was reported") // the reporter's history
	other.Get("/accounts/2/reports").Want(http.StatusOK, "unfair", "me too")
	s.cy.Rejoin()
	s.Settle()
	for _, c := range []*gametest.Client{s.ann, s.cy} {
		if told := c.Told(); !slices.Contains(told, "A moderator has handled your report. Thank you.") {
			t.Errorf("%s is told %q", c.Player().Name(), told)
		}
	}
}

func TestAClipKeepsItsMapUntilItExpiresOrRoomRunsOut(t *testing.T) {
	s := newScene(t, true)
	type shown struct {
		Clips []struct {
			Map      json.RawMessage
			Pictures []struct{ ID string }
		}
	}
	mapOf := func(id int) []byte {
		var replay shown
		s.replay(id).Into(&replay)
		picture := s.panel.Get("/map-pictures/"+replay.Clips[0].Pictures[0].ID).Want(http.StatusOK, "PNG")
		return append(replay.Clips[0].Map, picture.Text...)
	}
	// The level is narrow, and so its picture is quick to draw.
	bake := func(length float64) {
		v := leveltest.V
		built := new(leveltest.Builder).Box(v(-length, -1, -1), v(length, 0, 1)).Marker(level.Marker{Kind: level.Spawn, Name: "gate"})
		s.content["yard.level"] = &fstest.MapFile{Data: built.Bytes()}
		s.content["zones.toml"].Data = []byte(`zones.yard = { name = "The Yard", level = "yard.level" }`)
		s.Restart()
		s.openPanel()
		for _, c := range []*gametest.Client{s.ann, s.bob, s.cy} {
			c.Rejoin()
		}
	}
	bake(20)
	s.say(s.ann, "/report Bob first")
	before := mapOf(1)
	bake(30)
	s.say(s.ann, "/report Bob second")
	if !bytes.Equal(mapOf(1), before) || bytes.Equal(mapOf(2), before) {
		t.Error("after a new bake, the old report must show the old map, and the new one the new")
	}

	s.Skip(2 * time.Minute)
	s.say(s.ann, "/report Bob third, of another scene")
	s.holds("SELECT count(*) FROM map_pictures", "2")
	s.panel.Call("POST", "/reports/3/close", pagetest.JSON{"outcome": "none"}).Want(http.StatusNoContent)
	s.exec("UPDATE clips SET size = 400000; UPDATE site_settings SET clip_megabytes = 1")
	s.Skip(2 * time.Minute)
	s.say(s.cy, "/report Bob fourth")
	s.holds("SELECT array_agg(report_id ORDER BY report_id) FROM report_clips", "{1,2,4}")

	s.exec("UPDATE clips SET saved_at = now() - interval '29 days' - CASE WHEN id = 1 THEN interval '25 hours' ELSE '0' END")
	if err := moderation.SweepClips(t.Context(), s.SQL()); err != nil {
		t.Fatal(err)
	}
	s.holds("SELECT array_agg(report_id ORDER BY report_id) FROM report_clips", "{2,4}")
	s.holds("SELECT count(*) FROM map_pictures", "1")
	s.replay(1).Want(http.StatusOK, `"clips":[]`, "first")
	s.panel.Get("/reports/1").Want(http.StatusOK, "There is no replay")
}

func TestWithNoDatabaseATestSeesTheReports(t *testing.T) {
	s := newScene(t, false)
	s.expect(s.ann, "/report Bob rude", "Thank you")
	s.expect(s.bob, "/cheat", "filed")
	if want := []gametest.Report{{Name: "Bob", Text: "rude", Reporter: "Ann"}, {Name: "Bob", Text: "Found the hidden chest."}}; !slices.Equal(s.Reports(), want) {
		t.Errorf("got %v", s.Reports())
	}
}
