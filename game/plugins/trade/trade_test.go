package trade_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/game/plugins/trade"
)

const content = `
zones.field = { name = "Field", spawn = [32, 32], terrain.size = 64 }
bag.slots = 2
items.hide = { name = "Hide", stack = 5 }
items.sword = { name = "Sword", slot = "weapon" }
`

// A trader is a client that keeps what the Trade group has told it.
type trader struct {
	*gametest.Client
	// state is the arguments of the last Trade.state, or nil outside a trade.
	state   []any
	invites int
	endings []string
}

func (c *trader) read() *trader {
	for _, call := range c.Calls(rpc.Trade) {
		switch call.Method {
		case "invited":
			c.invites++
		case "state":
			c.state = call.Args
		case "ended":
			c.state, c.endings = nil, append(c.endings, fmt.Sprint(call.Args))
		}
	}
	return c
}

func (c *trader) invite(other *trader) { c.Call(rpc.Trade, "invite", int(other.Player().ID())) }

func (c *trader) accept() { c.Call(rpc.Trade, "accept", c.read().state[1]) }

type market struct {
	*gametest.World
	t        *testing.T
	ann, bob *trader
	veto     error
}

// newMarket gives Ann 100 gold and Bob a sword and 5 hides.
func newMarket(t *testing.T) *market {
	m := &market{t: t}
	m.World = gametest.New(t, gametest.Config{
		Content: fstest.MapFS{"world.toml": {Data: []byte(content)}},
		Plugins: []game.Plugin{inventory.Plugin(), trade.Plugin(), {ID: "probe", Setup: func(s game.Setup) error {
			game.Before(s, func(game.Zone, *trade.Exchange) error { return m.veto })
			return nil
		}}},
	})
	m.ann = &trader{Client: m.Join(gametest.Character{Name: "Ann", Holdings: map[string]int64{"gold": 100}})}
	m.bob = &trader{Client: m.Join(gametest.Character{Name: "Bob", Holdings: map[string]int64{"sword": 1, "hide": 5}})}
	return m
}

// open starts a trade of Ann's 40 gold for Bob's sword.
func (m *market) open() *market {
	m.ann.invite(m.bob)
	m.bob.invite(m.ann)
	m.ann.Call(rpc.Trade, "offer", "gold", 40)
	m.bob.Call(rpc.Trade, "offer", "sword", 1)
	m.ann.Told()
	return m
}

func (m *market) agree() {
	m.ann.accept()
	m.bob.accept()
}

func (m *market) expectTraded(want bool) {
	m.t.Helper()
	m.Settle()
	var got []gametest.Entry
	for _, entry := range m.Ledger() {
		if entry.Reason == "trade" {
			got = append(got, entry)
		}
	}
	whole := []gametest.Entry{
		{Reason: "trade", From: "Ann", To: "Bob", Item: "gold", Count: 40},
		{Reason: "trade", From: "Bob", To: "Ann", Item: "sword", Count: 1},
	}
	if want && !slices.Equal(got, whole) || !want && got != nil {
		m.t.Errorf("want traded = %t, and the ledger has %v", want, got)
	}
}

func TestCase11AcceptTwentyTimesInOneTick(t *testing.T) {
	m := newMarket(t).open()
	for _, count := range []int{-1, 101, 1 << 62} {
		m.ann.Call(rpc.Trade, "offer", "gold", count)
	}
	m.ann.Call(rpc.Trade, "offer", "hide", 0)
	m.ann.Call(rpc.Trade, "accept", 0)
	m.ann.Call(rpc.Trade, "accept", -1)
	if told := m.ann.Told(); len(told) != 5 {
		t.Errorf("want five refusals, got %q", told)
	}

	for range 20 {
		m.agree()
	}
	// Too late: it is being committed, and nobody has been told that it is done.
	m.bob.Call(rpc.Trade, "offer", "sword", 0)
	m.bob.Call(rpc.Trade, "cancel")
	if m.bob.read().endings != nil || m.ann.Player().Holding("sword") != 0 {
		t.Error("the trade ended before its commit")
	}
	m.expectTraded(true)
	for _, c := range []*trader{m.ann, m.bob} {
		if got := c.read().endings; !slices.Equal(got, []string{"[true The trade is complete.]"}) {
			t.Errorf("endings: %q", got)
		}
	}
}

func TestNobodyAgreesToAnOfferThatTheyHaveNotSeen(t *testing.T) {
	m := newMarket(t).open()
	seen := m.ann.read().state[1]
	m.ann.accept()
	m.bob.Call(rpc.Trade, "offer", "sword", 0)
	m.bob.accept()
	m.ann.Call(rpc.Trade, "accept", seen)
	m.expectTraded(false)
	if got, want := fmt.Sprint(m.ann.read().state[2:]), "[map[gold:40] map[] false true]"; got != want {
		t.Errorf("Ann sees %s, want %s", got, want)
	}

	// Nor does an acceptance carry over to the next trade.
	m.bob.Call(rpc.Trade, "cancel")
	m.open().bob.accept()
	m.ann.Call(rpc.Trade, "accept", seen)
	m.expectTraded(false)
}

func TestFailedExchangeLeavesTheTradeOpen(t *testing.T) {
	for want, spoil := range map[string]func(*market){
		"Bob can no longer give Sword.":   func(m *market) { m.bob.Call(rpc.Bag, "use", "sword") },
		"Ann can no longer give 40 gold.": func(m *market) { m.ann.Call(rpc.Bag, "discard", "gold", 61) },
		"You are too far apart to trade.": func(m *market) { _ = m.bob.Player().Teleport(game.Vec3{X: 1, Z: 1}) },
		"No trading today.":               func(m *market) { m.veto = game.Deny("No trading today.") },
		game.ErrUnavailable.Error():       func(m *market) { m.FailTransfers(game.ErrUnavailable) },
	} {
		m := newMarket(t).open()
		spoil(m)
		m.agree()
		m.expectTraded(false)
		for _, c := range []*trader{m.ann, m.bob} {
			if told, state := c.Told(), c.read().state; !slices.Equal(told, []string{want}) || state == nil || state[4] == true {
				t.Errorf("told %q with the trade at %v; want %q, and to accept again", told, state, want)
			}
		}
	}
}

func TestCase28TradeIntoAFullBag(t *testing.T) {
	m := newMarket(t).open()
	m.Zone("").Transfer(game.Transfer{Reason: "gift", Moves: []game.Move{{To: m.ann.Player(), Item: "hide", Count: 10}}}, nil)
	m.agree()
	m.expectTraded(false)
	if told := m.bob.Told(); !slices.Equal(told, []string{"Ann's bag is full."}) {
		t.Errorf("Bob was told %q", told)
	}

	// Between two full bags, what goes out makes room for what comes in.
	m.ann.Call(rpc.Trade, "offer", "hide", 5)
	m.agree()
	m.Settle()
	want := map[string]int64{"gold": 60, "hide": 5, "sword": 1}
	if got := maps.Collect(m.ann.Player().Holdings()); !maps.Equal(got, want) {
		t.Errorf("Ann has %v, want %v", got, want)
	}
}

func TestLeaving(t *testing.T) {
	m := newMarket(t).open()
	m.ann.accept()
	m.ann.Leave()
	m.expectTraded(false)
	if got := m.bob.read().endings; !slices.Equal(got, []string{"[false Ann has left.]"}) {
		t.Errorf("endings: %q", got)
	}

	m.ann.Rejoin()
	m.open().agree()
	m.ann.Rejoin()
	m.expectTraded(true)
	if m.ann.Player().Holding("sword") != 1 {
		t.Error("Ann left during the commit, and lost the sword")
	}
}

func TestInvitations(t *testing.T) {
	m := newMarket(t)
	for range 5 {
		m.ann.invite(m.bob)
	}
	m.Advance(31 * time.Second)
	m.bob.invite(m.ann)
	if m.bob.read().invites != 1 || m.bob.state != nil {
		t.Errorf("Bob was asked %d times, and a stale invitation opened %v", m.bob.invites, m.bob.state)
	}

	m.ann.invite(m.bob)
	cat := &trader{Client: m.Join(gametest.Character{Name: "Cat"})}
	far := &trader{Client: m.Join(gametest.Character{Name: "Far", Position: &game.Vec3{X: 1, Z: 1}})}
	old := &trader{Client: m.Join(gametest.Character{Name: "Old", Lacks: []*game.Group{rpc.Trade}})}
	for _, other := range []*trader{cat, m.ann, far, old} {
		cat.invite(other)
	}
	want := []string{
		"There is nobody there to trade with.", "Ann cannot trade now.", "You are too far apart to trade.", "Old cannot trade now.",
	}
	if got := cat.Told(); !slices.Equal(got, want) {
		t.Errorf("told %q, want %q", got, want)
	}
}

func TestCase31TheIgnoredCannotInvite(t *testing.T) {
	m := newMarket(t)
	m.ann.Player().SetIgnored(m.bob.Player().CharacterID(), true, func(error) {})
	m.Settle()
	disguised := &trader{Client: m.Join(gametest.Character{Name: "Other", AccountID: m.bob.Player().AccountID()})}
	stranger := &trader{Client: m.Join(gametest.Character{Name: "Stranger"})}
	for _, c := range []*trader{m.bob, disguised, stranger} {
		if c.invite(m.ann); !slices.Equal(c.Told(), []string{"You ask Ann to trade."}) {
			t.Errorf("%s can tell whether Ann listens", c.Player().Name())
		}
	}
	if got := m.ann.read().invites; got != 1 {
		t.Errorf("Ann got %d invitations, want the stranger's", got)
	}
}

func TestNobodyCanFloodAClientThatIsBehind(t *testing.T) {
	m := newMarket(t)
	slow := &trader{Client: m.Join(gametest.Character{Name: "Slow", Backlog: 300 << 10})}
	m.ann.invite(slow)
	slow.invite(m.ann)
	m.ann.invite(slow)
	if got := slow.read(); got.invites > 0 || got.state != nil {
		t.Errorf("the slow client was sent %+v", got)
	}
}

// An offer that changed unseen could be accepted by mistake, or flood the client.
func TestAnOfferStandsWhileEitherClientIsBehind(t *testing.T) {
	m := newMarket(t).open()
	for _, slow := range []*trader{m.ann, m.bob} {
		slow.SetBacklog(300 << 10)
		m.ann.Call(rpc.Trade, "offer", "gold", 1)
		if told := m.ann.Told(); len(told) != 1 || !strings.Contains(told[0], "too slow") {
			t.Errorf("Ann was told %q", told)
		}
		slow.SetBacklog(0)
	}
	m.agree()
	m.expectTraded(true)
}
