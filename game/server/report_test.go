package server

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/report"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/web/admin/action"
)

func TestAReportGathersClipsFromEveryNodeBeforeItsThanks(t *testing.T) {
	r := newRealm(t)
	r.start(r.with(report.Plugin()))
	ids, staff := r.enrol(2), r.staff()
	ann, bob := r.join(ids[0]), r.join(ids[1])
	other := r.start(r.with(report.Plugin()))
	r.ask(bob, "go", "cave")
	r.check(bob.Until(r.ctx, func() bool { return on(bob, other) }))
	replay := func(id int64, want ...string) {
		t.Helper()
		got := string(must(json.Marshal(must(moderation.ReadReplay(r.ctx, r.pool, id, 0))(t)))(t))
		for _, text := range want {
			if !strings.Contains(got, text) {
				t.Errorf("the replay of report %d lacks %s: %s", id, text, got)
			}
		}
	}

	r.check(bob.Say("whisper", ids[0].Name+" a threat"))
	r.check(bob.Say("local", "muttered in the cave"))
	r.awaitCall(ann, rpc.Chat, "said", "a threat")
	r.check(ann.Say("whisper", ids[1].Name+" an answer"))
	r.awaitCall(bob, rpc.Chat, "said", "an answer")
	bob.Close()
	r.awaitOnline(1)
	r.check(ann.Say("local", "/report "+ids[1].Name+" threats"))
	r.awaitCall(ann, rpc.Chat, "said", "Thank you")
	replay(1, `"zone":"meadow"`, `"zone":"cave"`, "a threat", "an answer", "muttered in the cave", `"kind":"left"`)

	clipped := must(action.Clip.Run(r.ctx, staff, 0, action.ClipInput{Character: ids[0].Name, Reason: "a look"}))(t)
	if got := r.outcome(clipped.CommandID).Result; got != "Stored 1 clip." {
		t.Errorf("staff are told %q", got)
	}
	replay(clipped.ReportID, `"zone":"meadow"`, `"chat":[]`)

	must(action.CloseReport.Run(r.ctx, staff, 1, action.Verdict{Outcome: "ban", Reason: "threats"}))(t)
	r.awaitCall(ann, rpc.Chat, "said", "handled your report")
}

func TestAModeratorFollowsIntoAFullCopyOnAnyNode(t *testing.T) {
	r := newRealm(t)
	first := r.start(r.with(report.Plugin()))
	ids := r.enrol(3)
	must(r.pool.Exec(r.ctx, `UPDATE accounts SET role = 'moderator' WHERE id = $1`, ids[2].AccountID))(t)
	ann, bob, mod := r.join(ids[0]), r.join(ids[1]), r.join(ids[2])
	r.travel(ann, "hut") // which holds one
	other := r.start(r.with(report.Plugin()))
	r.travel(bob, "hut")
	if !on(ann, first) || !on(bob, other) {
		t.Fatal("the hut's two copies are not on two nodes")
	}
	for _, target := range []bots.Identity{ids[0], ids[1], ids[0]} {
		r.check(mod.Say("local", "/watch "+target.Name))
		r.check(mod.Until(r.ctx, func() bool {
			_, seen := mod.Sees(target.Name)
			return seen && mod.State().Zone == "hut"
		}))
	}
	if _, seen := ann.Sees(ids[2].Name); seen {
		t.Error("Ann sees the moderator")
	}
}

func TestAWhispererOnAnotherNodeCannotShedAReportByANewName(t *testing.T) {
	r := newRealm(t)
	r.start(r.with(report.Plugin()))
	ids := r.enrol(2)
	ann := r.join(ids[0])
	other := r.start(r.with(report.Plugin()))
	must(r.pool.Exec(r.ctx, `UPDATE characters SET zone = 'cave' WHERE id = $1`, ids[1].CharacterID))(t)
	bob := r.joinWith(r.pass(ids[1], other), bots.Options{})
	r.check(bob.Say("whisper", ids[0].Name+" a threat"))
	r.awaitCall(ann, rpc.Chat, "said", "a threat")
	must(r.pool.Exec(r.ctx, `UPDATE characters SET name = 'Blameless', name_key = 'blameless' WHERE id = $1`, ids[1].CharacterID))(t)
	r.check(ann.Say("local", "/report "+ids[1].Name+" threats"))
	r.awaitCall(ann, rpc.Chat, "said", "Thank you")
	if got := must(moderation.ReportByID(r.ctx, r.pool, 1, 0))(t).Character; got != "Blameless" {
		t.Errorf("the report is about %q", got)
	}
}
