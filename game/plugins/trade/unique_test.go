package trade_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestTheUniqueItemThatWasShownIsTheOneTraded(t *testing.T) {
	m := newMarket(t)
	cat := &trader{Client: m.Join(gametest.Character{Name: "Cat", Uniques: []game.Unique{
		{Item: "sword", Properties: map[string]any{"damage": 9}}, {Item: "sword", Properties: map[string]any{"damage": 1}},
	}})}
	offer := func(to *trader, keys ...string) {
		cat.Call(rpc.Trade, "cancel")
		cat.invite(to)
		to.invite(cat)
		cat.Told()
		for _, key := range keys {
			cat.Call(rpc.Trade, "offer", key, 1)
		}
	}
	agree := func(with *trader) string {
		cat.accept()
		with.accept()
		m.Settle()
		return strings.Join(cat.Told(), " ")
	}

	offer(&trader{Client: m.Join(gametest.Character{Name: "Old", Lacks: []*game.Group{rpc.Uniques}})}, "sword#1")
	if told := strings.Join(cat.Told(), " "); !strings.Contains(told, "needs an update") {
		t.Errorf("to a client that cannot show it: %q", told)
	}
	offer(m.bob, "sword#1")
	if told := agree(m.bob); told != "Bob's bag is full." {
		t.Errorf("into a full bag: %q", told)
	}

	offer(m.ann, "sword#1", "hide#2", "sword")
	if got := fmt.Sprint(m.ann.read().state[3], m.ann.Calls(rpc.Uniques)[0].Args, len(cat.Told())); got != "map[sword#1:1] [map[sword#1:map[damage:9]]] 2" {
		t.Errorf("Ann sees, and Cat's refusals: %s", got)
	}
	cat.Call(rpc.Bag, "use", "sword#1")
	if told := agree(m.ann); told != "Cat can no longer give Sword." {
		t.Errorf("once it is worn: %q", told)
	}
	cat.Call(rpc.Bag, "use", "sword#2")
	told := agree(m.ann)
	if got := fmt.Sprint(slices.Collect(m.ann.Player().Uniques()), slices.Collect(cat.Player().Uniques())); got != "[{1 sword map[damage:9]}] [{2 sword map[damage:1]}]" {
		t.Errorf("they have %s, after %q", got, told)
	}
}
