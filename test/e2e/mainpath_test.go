package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/browsertest"
)

// A player is a game client whose every step must succeed.
type player struct {
	*bots.Client
	t   *testing.T
	ctx context.Context
}

func join(t *testing.T, pass cluster.Pass, transport bots.Transport) player {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*apptest.Patience)
	t.Cleanup(cancel)
	c, err := bots.Join(ctx, pass, bots.Options{Patient: true, Transport: transport})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	p := player{c, t, ctx}
	p.until("it has a snapshot", func() bool { return c.State().Seeing })
	return p
}

func (p player) until(what string, done func() bool) {
	p.t.Helper()
	if err := p.Until(p.ctx, done); err != nil {
		p.t.Fatalf("wait until %s: %v", what, err)
	}
}

// hear waits for a line on a channel that contains text.
func (p player) hear(channel, speaker, text string) {
	p.t.Helper()
	for {
		gotSpeaker, got, err := p.Hear(p.ctx, channel)
		if err != nil {
			p.t.Fatalf("wait for %q on %s: %v", text, channel, err)
		}
		if gotSpeaker == speaker && strings.Contains(got, text) {
			return
		}
	}
}

// expectClosing waits to be disconnected for a reason, with a message that has text.
func (p player) expectClosing(reason, text string) {
	p.t.Helper()
	err := p.Until(p.ctx, func() bool { return false })
	if got, ok := errors.AsType[*bots.Refusal](err); !ok || got.Reason != reason || !strings.Contains(got.Message, text) {
		p.t.Fatalf("disconnected with %v, want %s and %q", err, reason, text)
	}
}

func newCharacter(api apptest.API, name string) (id string) {
	var character struct{ ID string }
	api.Must("POST", "/characters", apptest.JSON{"name": name}, &character)
	return character.ID
}

func play(api apptest.API, id string) (pass cluster.Pass) {
	api.Must("POST", "/characters/"+id+"/play", nil, &pass)
	return pass
}

func TestMainPath(t *testing.T) {
	t.Parallel()
	portal := browsertest.Open(t)
	site := apptest.NewPrivateSite(t)
	server := site.Start("serve")
	apptest.Eventually(t, "the server is ready", server.Ready)

	admin := portal.NewTab()
	admin.Go(server.SetupLink)
	admin.Fill("Username", "boss")
	admin.Fill("Password", apptest.Password)
	admin.Keys("\r")
	admin.Until(`document.getElementById("now-players")?.textContent === "0"`)

	// One player comes through the browser, and another through the JSON API.
	portal.Go(server.Portal)
	portal.Press("Create an account")
	portal.Fill("Username", "alice")
	portal.Fill("Password", apptest.Password)
	portal.Press("Create account")
	portal.Fill("Name", "Zoë")
	portal.Press("Create character")
	portal.Press("Get a play token")
	portal.See(server.Game)
	var pasted cluster.Pass
	if err := json.Unmarshal([]byte(portal.Eval(`document.getElementById("play-reply").value`)), &pasted); err != nil {
		t.Fatal(err)
	}
	zoe := join(t, pasted, bots.DTLS)
	api := apptest.NewAPI(t, server.Portal).Register("bob")
	bobID := newCharacter(api, "Bob")
	bob := join(t, play(api, bobID), bots.ENet)

	start := bob.State().Position
	if err := bob.WalkTo(bob.ctx, start.X+3, start.Z); err != nil {
		t.Fatal(err)
	}
	stood := bob.State().Position
	zoe.until("Zoë sees where Bob went", func() bool {
		seen, ok := zoe.Sees("Bob")
		return ok && seen.Position.Distance(stood) < 0.02
	})
	if err := zoe.Say("local", "hello <b>Bob</b>"); err != nil {
		t.Fatal(err)
	}
	bob.hear("local", "Zoë", "hello <b>Bob</b>")

	// The dashboard has not been loaded again since it showed nobody.
	admin.Until(`document.getElementById("now-players").textContent === "2"`)
	admin.See("Zoë")
	admin.Press("Broadcast")
	admin.Fill("Message", "Supper is ready")
	admin.PressIn("#broadcast", "Broadcast")
	zoe.hear("system", "", "Supper is ready")
	admin.See("Shown to 2 players.")

	admin.PressIn("#player-"+bobID, "Kick")
	admin.Fill("Reason", "away too long")
	admin.PressIn("#kick", "Kick")
	bob.expectClosing("kicked", "away too long")
	admin.Until(`document.getElementById("now-players").textContent === "1" && !document.getElementById("player-` + bobID + `")`)

	portal.Expect("status of 403") // the open character page, once she is banned
	admin.PressIn("[id^=player-]", "Ban")
	admin.FillIn("#ban", "Reason", "selling gold")
	admin.PressIn("#ban", "Ban")
	zoe.expectClosing("banned", "selling gold")
	admin.See("Applied to 1 player online.")
	admin.Press("Audit log")
	for _, entry := range []string{"Supper is ready", "away too long", "selling gold"} {
		admin.See(entry)
	}
	portal.Close()

	server.Kill()
	server = site.Start("serve")
	apptest.Eventually(t, "the server is ready again", server.Ready)
	api.Base = apptest.NewAPI(t, server.Portal).Base
	if got := join(t, play(api, bobID), bots.WebSocket).State().Position; got != stood {
		t.Errorf("after a restart Bob stands at %v, want %v", got, stood)
	}
	server.Stop()
}
