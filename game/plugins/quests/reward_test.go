package quests_test

import (
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/quests"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const errand = `[quests.errand]
	name = "Errand"
	giver = "mayor"
	goals = [{ collect = "tail", count = 2 }]
	rewards = [{ item = "gold", count = 5 }, { experience = 40 }, { experience = 1, classes = ["witch"] }]
	choices = [{ item = "wand", classes = ["witch"] }, { item = "ring" }, { ability = "hex" }]`

func onErrand(t *testing.T, holdings map[string]int64) *town {
	w := newTown(t, errand, "", holdings)
	w.ask("accept", "errand")
	w.news()
	return w
}

func TestAChoiceMustBeOneOfThoseShown(t *testing.T) {
	w := onErrand(t, map[string]int64{"tail": 2})
	w.greet("Mayor")
	w.Call(rpc.Talk, "choose", 0)
	w.wantNews("offer[errand Errand  [] true [5 gold 40 experience Ring Ability: Hex] [item:gold  item:ring ability:hex] [0 0 2 3]]")
	for _, choice := range []int{-1, 0, 1, 4, 1 << 40} {
		w.ask("finish", "errand", choice)
		w.wantNews("refused[errand Choose one of the rewards.]")
	}
	w.ask("finish", "errand", 3)
	w.Advance(time.Second)
	w.wantTold("You have learned Hex.")
	w.wantPaid(5, 40)
}

func TestTwentyClaimsPayOnceHoweverThePlayerLeaves(t *testing.T) {
	for name, leave := range map[string]func(*town){
		"stays":   func(*town) {},
		"quits":   func(w *town) { w.Rejoin() },
		"travels": func(w *town) { _ = w.Player().Travel(game.Destination{Zone: "cave"}) },
		"restart": func(w *town) { w.edit(errand) },
	} {
		t.Run(name, func(t *testing.T) {
			w := onErrand(t, map[string]int64{"tail": 10})
			for i := range 20 {
				w.Call(rpc.Quests, "finish", "errand", 2+i%2)
			}
			leave(w)
			w.Settle()
			w.Rejoin()
			w.ask("accept", "errand")
			w.ask("finish", "errand", 2)
			w.wantPaid(5, 40)
			if p := w.Player(); p.Holding("ring") != 1 || p.Holding("tail") != 8 || slices.Contains(w.Told(), "You have learned Hex.") {
				t.Errorf("the ledger is %v", w.Ledger())
			}
		})
	}
}

func TestCase28ARefusedRewardStaysClaimable(t *testing.T) {
	w := onErrand(t, map[string]int64{"tail": 3, "wand": 1})
	w.ask("finish", "errand", 2)
	w.wantNews("refused[errand Your bag is full.]")
	w.FailTransfers(game.ErrUnavailable)
	w.ask("finish", "errand", 3)
	w.wantTold(game.ErrUnavailable.Error())
	w.FailTransfers(nil)
	w.Rejoin()
	w.wantPaid(0, 0)
	w.wantStatus("errand", quests.Ready)

	// The slot that the tails leave is room enough.
	w.Call(rpc.Bag, "discard", "tail", 1)
	w.ask("finish", "errand", 2)
	w.wantPaid(5, 40)
}

func TestWhatIsCollectedMustStillBeThere(t *testing.T) {
	w := onErrand(t, map[string]int64{"tail": 2})
	w.Call(rpc.Bag, "discard", "tail", 1)
	w.ask("finish", "errand", 2)
	w.wantTold("That quest is not finished yet.")
	w.wantPaid(0, 0)
}

func TestExperienceThatIsTakenAwayStaysAway(t *testing.T) {
	w := onErrand(t, map[string]int64{"tail": 2})
	w.ask("finish", "errand", 2)
	w.Player().SetStats(game.Stats{Health: 1, Level: 1, Experience: 15})
	w.Rejoin()
	w.wantPaid(5, 15)
}
