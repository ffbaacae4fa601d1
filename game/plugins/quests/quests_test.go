package quests_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/quests"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestAQuestWithEveryKindOfGoal(t *testing.T) {
	w := newTown(t, `[quests.all]
		name = "All"
		text = "Please."
		thanks = "Thanks."
		giver = "mayor"
		taker = "hermit"
		goals = [
			{ kill = "rat", count = 2 }, { collect = "tail", count = 2 }, { talk = "smith", says = "Hm." },
			{ reach = "field", at = [10, 10], text = "Well" }, { reach = "cave" }, { deed = "sing", count = 3, text = "Sing" },
		]
		rewards = [{ item = "gold", count = 5, experience = 120 }]`, "", map[string]int64{"tail": 3})
	entry := func(have string) string {
		return "entry[all All Please. [Defeat: Rat Collect: Tail Talk to Smith Well Go to Cave Sing] [" + have + "] [2 2 1 1 1 3] Hermit, in Cave]"
	}
	w.kill("rat", 1) // too early to count
	w.Rejoin()
	w.wantNews("reset[]", "markers[[offer] [mayor] [{32 0 30}] []]")
	w.wantChoices("Mayor", "Quest: All")
	w.Call(rpc.Talk, "choose", 0)
	w.wantNews("offer[all All Please. [Defeat: Rat (2) Collect: Tail (2) Talk to Smith Well Go to Cave Sing (3) Go to Hermit, in Cave] false [5 gold, 120 experience] [item:gold] [0]]")
	w.Call(rpc.Quests, "accept", "all")
	w.wantNews(entry("0 2 0 0 0 0"), "markers[[goal goal] [smith ] [{34 0 32} {10 0 10}] [cave]]")

	w.kill("bat", 1)
	w.wantNews()
	w.kill("rat", 3)
	w.wantNews(entry("2 2 0 0 0 0"))
	w.greet("Smith")
	_ = w.quests.Credit(w.Player(), "sing", 1<<62)
	_ = w.Player().Teleport(game.Vec3{X: 16, Z: 10})
	w.wantNews(entry("2 2 1 0 0 3"), "markers[[goal] [] [{10 0 10}] [cave]]")
	_ = w.Player().Teleport(game.Vec3{X: 14, Z: 10})
	w.Step()
	w.wantNews(entry("2 2 1 1 0 3"), "markers[[] [] [] [cave]]")
	w.Call(rpc.Quests, "finish", "all", 0)
	w.wantNews("refused[all That quest is not finished yet.]")

	_ = w.Player().Travel(game.Destination{Zone: "cave"})
	w.news()
	w.wantNews(entry("2 2 1 1 1 3"), "markers[[ready] [hermit] [{16 0 14}] []]")
	w.Call(rpc.Quests, "finish", "all", 0)
	w.wantNews("refused[all Talk to Hermit for that.]")
	w.wantChoices("Hermit", "Hand in: All")
	w.Call(rpc.Talk, "choose", 0)
	w.Call(rpc.Quests, "finish", "all", 0)
	w.wantNews("offer[all All Thanks. [] true [5 gold, 120 experience] [item:gold] [0]]", "removed[all true]", "markers[[] [] [] []]")
	w.wantTold("Quest complete: All. You get: 5 gold, 120 experience.")
	if p := w.Player(); p.Holding("tail") != 1 || p.Stats().Level != 2 {
		t.Errorf("Ann has %d tails and %+v", p.Holding("tail"), p.Stats())
	}
}

func TestRequirementsAndTheSizeOfTheLog(t *testing.T) {
	w := newTown(t, `quest_log.size = 1
		quests.a = { name = "A", giver = "mayor", rewards = [{ experience = 100 }] }
		quests.b = { name = "B", giver = "mayor", after = ["a"] }
		quests.c = { name = "C", giver = "mayor", level = 2 }
		quests.d = { name = "D", giver = "mayor", classes = ["witch"] }
		quests.e = { name = "E" }
		quests.f = { name = "F", giver = "smith" }`, "", nil)
	w.wantChoices("Mayor", "Quest: A")
	for id, want := range map[string]string{
		"b": "That quest is not open to you.", "c": "That quest is not open to you.", "d": "That quest is not open to you.",
		"e": "That quest is not open to you.", "f": "Talk to Smith for that.", "g": "There is no such quest.",
	} {
		w.ask("accept", id)
		w.wantTold(want)
	}
	w.greet("Mayor")
	_ = w.Player().Teleport(game.Vec3{X: 50, Z: 30})
	w.Call(rpc.Quests, "accept", "a")
	w.wantTold("You are too far from Mayor.")
	_ = w.Player().Teleport(game.Vec3{X: 32, Z: 32})

	w.ask("accept", "a")
	w.news()
	w.ask("finish", "a", 0)
	w.wantNews("offer[b B  [] false [] [] []]", "removed[a true]", "markers[[offer offer] [mayor smith] [{32 0 30} {34 0 32}] []]")
	_ = w.Player().SetChoice("class", "witch")
	w.wantChoices("Mayor", "Quest: B", "Quest: C", "Quest: D")
	w.ask("accept", "c")
	w.ask("accept", "b")
	w.wantTold("Your quest log is full.")
	w.ask("abandon", "c")
	w.ask("accept", "b")
	w.wantChoices("Mayor", "Hand in: B", "Quest: C", "Quest: D")
}

func TestADailyQuestReturnsWhenTheDayTurns(t *testing.T) {
	w := newTown(t, `quest_log.new_day = "5h"
		quests.rats = { name = "Rats", giver = "mayor", daily = true, goals = [{ kill = "rat" }], rewards = [{ item = "gold" }] }`, "", nil)
	skipTo := func(hour time.Duration) {
		now := w.Zone("").Time()
		w.Skip(now.Truncate(24 * time.Hour).Add(hour).Sub(now))
	}
	skipTo(30 * time.Hour)
	for day := range int64(2) {
		w.ask("accept", "rats")
		w.wantStatus("rats", quests.Active)
		w.kill("rat", 1)
		w.ask("finish", "rats", 0)
		w.Rejoin()
		skipTo(29*time.Hour - time.Minute)
		w.ask("accept", "rats")
		w.wantStatus("rats", quests.Done)
		w.wantPaid(day+1, 0)
		w.news()

		w.Skip(time.Minute)
		w.Advance(10 * time.Second)
		w.wantNews("markers[[offer] [mayor] [{32 0 30}] []]")
	}
}

func TestEditsStrandNobody(t *testing.T) {
	const other = "\n" + `quest_log.size = 1
		quests.other = { name = "Other", giver = "smith" }`
	rats := func(keys string) string {
		return `quests.rats = { name = "Rats", rewards = [{ item = "gold" }], ` + keys + " }" + other
	}
	w := newTown(t, rats(`giver = "mayor", goals = [{ kill = "rat", count = 5 }, { talk = "hermit" }]`), "", nil)
	w.ask("accept", "rats")
	w.kill("rat", 3)
	w.news()

	// Other goals, in another order, and requirements that Ann does not meet.
	w.edit(rats(`giver = "smith", level = 3, after = ["other"], goals = [{ kill = "bat" }, { kill = "rat", count = 4 }]`))
	if news := w.news(); news[1] != "entry[rats Rats  [Defeat: Bat Defeat: Rat] [0 3] [1 4] Smith, in Field]" {
		t.Errorf("after an edit the client got %q", news)
	}

	w.edit(other)
	w.wantNews("reset[]", "markers[[offer] [smith] [{34 0 32}] []]")
	w.greet("Smith")
	w.Call(rpc.Quests, "accept", "other")
	w.wantStatus("other", quests.Ready)

	// It returns with no NPC, and asks less than Ann has done.
	w.edit(rats(`goals = [{ kill = "rat", count = 2 }]`))
	w.news()
	w.Call(rpc.Quests, "review", "rats")
	w.wantNews("offer[rats Rats  [] true [1 gold] [item:gold] [0]]")
	w.Call(rpc.Quests, "finish", "rats", 0)
	w.Settle()
	w.wantPaid(1, 0)

	w.edit(other)
	w.edit(rats(`giver = "mayor"`))
	w.wantChoices("Mayor")
}

func TestAScriptBendsAQuest(t *testing.T) {
	w := newTown(t, `quests.rats = { name = "Rats", giver = "mayor", goals = [{ kill = "rat", count = 4 }, { deed = "brag", text = "Brag" }], rewards = [{ experience = 10 }] }`, `
		before("quests.offer", function(e) return e.player:get("trusted") == true end)
		before("quests.progress", function(e) if e.kind == "kill" then e.amount = 2 end end)
		before("quests.abandon", function() return "A promise is a promise." end)
		before("attributes.experience_gained", function(e) e.amount = e.amount * 3 end)
		before("quests.finish", function(e)
			local rewards = e.rewards
			rewards[#rewards + 1] = { item = "gold", count = 7 }
			e.rewards = rewards
		end)
		on("quests.progress", function(e)
			if quest_status(e.player, e.quest) == "ready" then finish_quest(e.player, e.quest, 0) end
		end)
		command{name = "swear", run = function(p) p:set("trusted", true) end}
		command{name = "brag", run = function(p) credit_deed(p, "brag", 1) end}`, nil)
	w.wantChoices("Mayor")
	_ = w.Player().Run("swear")
	w.ask("accept", "rats")
	w.ask("abandon", "rats")
	w.wantTold("A promise is a promise.")
	w.kill("rat", 2)
	_ = w.Player().Run("brag")
	w.Settle()
	w.Rejoin()
	w.wantStatus("rats", quests.Done)
	w.wantPaid(7, 30)
	if err := w.quests.Credit(w.Player(), "barg", 1); err == nil {
		t.Error("a deed that no quest has was accepted")
	}
}

func TestAnAdminSetsTheirOwnQuest(t *testing.T) {
	w := newTown(t, `quests.rats = { name = "Rats", goals = [{ kill = "rat" }], rewards = [{ item = "gold" }] }`, "", nil)
	if w.Player().Run("setquest rats done") == nil {
		t.Error("a player ran the command")
	}
	w.Client = w.Join(gametest.Character{Name: "Root", Role: game.RoleAdmin})
	for _, status := range []quests.Status{quests.Done, quests.Active, quests.None} {
		_ = w.Player().Run("setquest rats " + string(status))
		w.wantStatus("rats", status)
	}
	w.wantPaid(0, 0)
}

func TestQuestsNeedNoCombat(t *testing.T) {
	c := config(`quests.hello = { name = "Hello", giver = "mayor", goals = [{ talk = "smith" }] }`, "")
	c.Plugins = []game.Plugin{inventory.Plugin(), npc.Plugin(), quests.Plugin()}
	c.Content.(fstest.MapFS)["base.toml"].Data = regexp.MustCompile(`(?m)^(monsters|abilities).*`).ReplaceAll([]byte(base), nil)
	if err := gametest.Check(c); err != nil {
		t.Error(err)
	}
}

func TestContentMistakes(t *testing.T) {
	mistakes := [][2]string{
		{`giver = "maior"`, `giver refers to "maior", which is not in npcs`},
		{`after = ["gone"]`, `after.0 refers to "gone", which is not in quests`},
		{`after = ["q2"]`, `after.0 makes a cycle, so nobody can begin: q2 after q2`},
		{`level = 4`, `level is more than the highest level, 3`},
		{`goals = [{ kill = "cat" }]`, `goals.0.kill refers to "cat", which is not in monsters`},
		{`goals = [{ kill = "rat", talk = "smith" }]`, `goals.0 needs exactly one of`},
		{`goals = [{ count = 2 }]`, `goals.0 needs exactly one of`},
		{`goals = [{ kill = "rat" }, { kill = "rat" }]`, `goals.1 asks for the same`},
		{`goals = [{ deed = "sing" }]`, `goals.0 needs a text`},
		{`goals = [{ talk = "smith", count = 2 }]`, `goals.0.count must be 1`},
		{`goals = [{ kill = "rat", at = [1, 1] }]`, `goals.0.at needs a zone`},
		{`goals = [{ reach = "cave", at = [99, 1], text = "a" }]`, `goals.0.at is outside cave`},
		{`goals = [{ reach = "cave", area = "pit", text = "a" }]`, `goals.0.area names the area "pit", but cave has no level`},
		{`rewards = [{ ability = "hax" }]`, `rewards.0.ability refers to "hax"`},
		{`rewards = [{ count = 2 }]`, `rewards.0.count needs an item`},
		{`choices = [{ classes = ["witch"] }]`, `choices.0 needs an item, experience or an ability`},
	}
	var content strings.Builder
	for i, mistake := range mistakes {
		fmt.Fprintf(&content, "quests.q%d = { name = \"Q\", %s }\n", i, mistake[0])
	}
	content.WriteString(`quests.x = { name = "X", after = ["y"] }
		quests.y = { name = "Y", after = ["z"] }
		quests.z = { name = "Z", after = ["q0", "x"] }`)
	got := fmt.Sprint(gametest.Check(config(content.String(), "")))
	for i, mistake := range mistakes {
		if want := fmt.Sprintf("quests.toml:%d: quests.q%d.%s", i+1, i, mistake[1]); !strings.Contains(got, want) {
			t.Errorf("want %s", want)
		}
	}
	if want := "quests.toml:19: quests.z.after.1 makes a cycle, so nobody can begin: z after x after y after z"; !strings.Contains(got, want) || t.Failed() {
		t.Errorf("want %s, and got\n%s", want, got)
	}
}
