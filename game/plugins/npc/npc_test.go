package npc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const content = `
zones.field = { name = "Field", spawn = [32, 32], terrain.size = 64 }
bag.slots = 1
items.cake = { name = "Cake", stack = 5, price = 10, worth = 3 }
items.sword = { name = "Sword", slot = "weapon", price = 1, worth = 1 }
items.stone = { name = "Stone" }
npcs.mute = { name = "Mute", zone = "field", at = [32, 30] }

[npcs.baker]
name = "Baker"
zone = "field"
at = [32, 34]
sells = ["cake"]
dialogue.start = { text = "Hello.", choices = [{ text = "News?", next = "news" }, { text = "Cake!", shop = true }] }
dialogue.news = { text = "None.", choices = [{ text = "Bye." }] }
`

type visit struct {
	*gametest.World
	*gametest.Client
	t     *testing.T
	talks []*npc.Talk
}

func config(text string, plugins ...game.Plugin) gametest.Config {
	return gametest.Config{
		Plugins: append(plugins, inventory.Plugin(), npc.Plugin()),
		Content: fstest.MapFS{"world.toml": {Data: []byte(text)}},
	}
}

// newVisit has a plugin that answers "Hm." for Mute.
func newVisit(t *testing.T, holdings map[string]int64) *visit {
	v := &visit{t: t}
	v.World = gametest.New(t, config(content, game.Plugin{ID: "voice", Setup: func(s game.Setup) error {
		game.On(s, func(_ game.Zone, talk *npc.Talk) {
			if v.talks = append(v.talks, talk); talk.NPC == "mute" && talk.Choice == "" {
				talk.Reply("Hm.", []string{"Well?"})
			}
		})
		return nil
	}}))
	v.Client = v.Join(gametest.Character{Name: "Ann", Holdings: holdings})
	return v
}

func (v *visit) greet(name string) {
	for _, e := range v.Zone("").Near(v.Zone("").SpawnPoint(), 5, nil) {
		if e.Name() == name {
			v.Call(rpc.Talk, "greet", int(e.ID()))
		}
	}
}

// expect compares the Talk calls since the last, and then the system lines.
func (v *visit) expect(want ...string) {
	v.t.Helper()
	v.Settle()
	var got []string
	for _, call := range v.Calls(rpc.Talk) {
		got = append(got, fmt.Sprint(call.Method, call.Args))
	}
	if got = append(got, v.Told()...); !slices.Equal(got, want) {
		v.t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrittenDialogue(t *testing.T) {
	v := newVisit(t, nil)
	v.greet("Baker")
	for _, index := range []int{-1, 2, 0, 0, 0} {
		v.Call(rpc.Talk, "choose", index)
	}
	v.expect("dialogue[baker Hello. [News? Cake!]]", "dialogue[baker None. [Bye.]]", "ended[]")

	v.greet("Ann")
	v.expect("There is nobody there to talk to.")
	v.greet("Baker")
	v.Walk(game.Vec3{X: 1})
	v.Advance(2 * time.Second)
	v.Call(rpc.Talk, "choose", 0)
	v.expect("dialogue[baker Hello. [News? Cake!]]", "ended[]", "You are too far from Baker.")
}

func TestAPluginAnswersNowOrLater(t *testing.T) {
	v := newVisit(t, nil)
	v.greet("Mute")
	v.talks[0].Reply("Ah.", []string{"Yes?"})
	v.Call(rpc.Talk, "choose", 0)
	v.expect("dialogue[mute Hm. [Well?]]", "dialogue[mute Ah. [Yes?]]", "ended[]")
	if got := v.talks[1].Choice; got != "Yes?" {
		t.Errorf("the plugin heard %q", got)
	}

	v.greet("Baker")
	v.talks[0].Reply("Too late.", nil)
	v.expect("dialogue[baker Hello. [News? Cake!]]")
}

func TestAReplyThatComesOnlyAfterATransferIsShown(t *testing.T) {
	v := newVisit(t, nil)
	pay := func() {
		v.greet("Mute")
		v.Call(rpc.Talk, "choose", 0)
		talk := v.talks[len(v.talks)-1]
		v.Zone("").Transfer(game.Transfer{Reason: "gift", Moves: []game.Move{{To: v.Player(), Item: "cake", Count: 1}}}, func(error) {
			talk.Reply("For you.", []string{"Thanks."})
		})
	}
	pay()
	v.expect("dialogue[mute Hm. [Well?]]", "ended[]", "dialogue[mute For you. [Thanks.]]")
	if v.Call(rpc.Talk, "choose", 0); len(v.talks) != 3 || v.talks[2].Choice != "Thanks." {
		t.Errorf("the plugin heard %+v", v.talks)
	}
	v.expect("ended[]")

	pay()
	v.Call(rpc.Talk, "leave")
	v.expect("dialogue[mute Hm. [Well?]]", "ended[]")
	pay()
	_ = v.Player().Teleport(game.Vec3{X: 1, Z: 1})
	v.expect("dialogue[mute Hm. [Well?]]", "ended[]")
}

func TestAddedChoicesComeFirstWhateverTheNPCSays(t *testing.T) {
	v := &visit{t: t}
	v.World = gametest.New(t, config(content+`[npcs.smith]
		name = "Smith"
		zone = "field"
		at = [34, 32]
		sells = ["sword"]`, game.Plugin{ID: "gossip", Setup: func(s game.Setup) error {
		game.On(s, func(_ game.Zone, talk *npc.Talk) {
			switch talk.Choice {
			case "":
				talk.AddChoice("Gossip?")
			case "Gossip?":
				talk.Reply("Never.", nil)
			}
		})
		return nil
	}}))
	v.Client = v.Join(gametest.Character{Name: "Ann"})
	for _, step := range []struct {
		name   string
		choice int
		want   []string
	}{
		{"Baker", 0, []string{"dialogue[baker Hello. [Gossip? News? Cake!]]", "dialogue[baker Never. []]"}},
		{"Baker", 1, []string{"dialogue[baker Hello. [Gossip? News? Cake!]]", "dialogue[baker None. [Bye.]]"}},
		{"Smith", 1, []string{"dialogue[smith Yes? [Gossip? What do you sell? Goodbye.]]", "shop[smith]"}},
		{"Mute", 1, []string{"dialogue[mute Yes? [Gossip? Goodbye.]]", "ended[]"}},
	} {
		v.greet(step.name)
		v.Call(rpc.Talk, "choose", step.choice)
		v.expect(step.want...)
	}
}

func TestAVendorBuysAUniqueItemForWhatItIs(t *testing.T) {
	v := newVisit(t, nil)
	v.Zone("").Transfer(game.Transfer{Reason: "forge", Moves: []game.Move{{To: v.Player(), Unique: &game.Unique{Item: "sword"}}}}, nil)
	v.Settle()
	v.greet("Baker")
	v.Call(rpc.Talk, "choose", 1)
	v.expect("dialogue[baker Hello. [News? Cake!]]", "shop[baker]")
	for _, step := range [][2]string{{"cake#1", game.ErrNotEnough.Error()}, {"sword#1", "You sell Sword for 1 gold."}, {"sword#1", game.ErrNotEnough.Error()}} {
		v.Call(rpc.Talk, "sell", step[0], 1)
		v.expect(step[1])
	}
}

func TestVendor(t *testing.T) {
	v := newVisit(t, map[string]int64{"gold": 25, "sword": 1})
	v.Call(rpc.Bag, "use", "sword")
	v.Call(rpc.Talk, "buy", "cake", 1)
	v.expect("You are not talking to a vendor.")

	v.greet("Baker")
	v.Call(rpc.Talk, "choose", 1)
	v.expect("dialogue[baker Hello. [News? Cake!]]", "shop[baker]")
	for _, step := range []struct {
		method, item string
		count        int
		want         string
	}{
		{"buy", "cake", 2, "You buy 2 Cake for 20 gold."},
		{"buy", "cake", 1, "That costs 10 gold, and you have 5."},
		{"buy", "sword", 1, "Baker does not sell that."},
		{"buy", "cake", 0, "The count must be from 1 to 10000."},
		{"buy", "cake", 1 << 62, "The count must be from 1 to 10000."},
		{"sell", "cake", -1, "The count must be from 1 to 10000."},
		{"sell", "cake", 3, game.ErrNotEnough.Error()},
		{"sell", "gold", 1, "Baker will not buy that."},
		{"sell", "sword", 1, "Sword is being worn."},
		{"sell", "cake", 1, "You sell Cake for 3 gold."},
	} {
		v.Call(rpc.Talk, step.method, step.item, step.count)
		v.expect(step.want)
	}
	want := "[{buy from baker Ann  gold 20} {buy from baker  Ann cake 2} {sell to baker Ann  cake 1} {sell to baker  Ann gold 3}]"
	if got := fmt.Sprint(v.Ledger()); got != want {
		t.Errorf("the ledger is %s", got)
	}

	_ = v.Player().Teleport(game.Vec3{X: 1, Z: 1})
	v.Call(rpc.Talk, "sell", "cake", 1)
	v.expect("You are too far from Baker.")
}

func TestCase28PurchaseIntoAFullBag(t *testing.T) {
	v := newVisit(t, map[string]int64{"gold": 1000})
	v.greet("Baker")
	for range 20 {
		v.Call(rpc.Talk, "buy", "cake", 1)
	}
	v.Settle()
	if p := v.Player(); p.Holding("cake") != 5 || p.Holding("gold") != 950 || !slices.Contains(v.Told(), "Your bag is full.") {
		t.Errorf("Ann has %d cakes and %d gold", p.Holding("cake"), p.Holding("gold"))
	}
}

func TestContentMistakes(t *testing.T) {
	for rest, want := range map[string]string{
		`at = [99, 1]`:                              "at is outside field",
		`at = [1, 1], sells = ["stone"]`:            `sells.0 is "stone", which has no price`,
		`at = [1, 1], sells = ["pie"]`:              `sells.0 refers to "pie"`,
		`at = [1, 1], dialogue.hi = { text = "a" }`: "dialogue needs a page named start",
		`at = [1, 1], dialogue.start = { text = "a", choices = [{ text = "b", next = "c" }] }`:  `dialogue.start.choices.0.next refers to "c"`,
		`at = [1, 1], dialogue.start = { text = "a", choices = [{ text = "b", shop = true }] }`: "dialogue.start.choices.0.shop is true, but",
	} {
		err := gametest.Check(config(`npcs.x = { name = "X", zone = "field", ` + rest + ` }` + content))
		if err == nil || !strings.HasPrefix(err.Error(), "world.toml:1: npcs.x."+want) {
			t.Errorf("%s: got %v, want %s", rest, err, want)
		}
	}
}
