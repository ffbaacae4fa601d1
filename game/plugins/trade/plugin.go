package trade

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "trade"

// invitationLife is how long an invitation can be answered.
const invitationLife = 30 * time.Second

// Invite is the action of asking a player to trade, or of agreeing to.
type Invite struct{ From, To game.Player }

// Exchange is the action of two players swapping what they have both accepted.
// It is emitted once that has committed.
type Exchange struct {
	First, Second game.Player
	// FirstGives and SecondGives are counts by item.
	FirstGives, SecondGives map[string]int64
	// FirstUniques and SecondUniques are the unique items that each gives beside those.
	FirstUniques, SecondUniques []game.Unique
}

// rules is the content table "trade".
type rules struct {
	// Range is how far apart two players may be, in metres.
	Range float64 `content:"range,client,min=1,max=4096,default=12"`
}

type trader struct {
	rules     rules
	items     *inventory.Service
	exchanges game.Counter
}

// An invitation is the component of a player who has asked another to trade.
type invitation struct {
	to      game.Player
	expires time.Duration
}

// Plugin returns the plugin.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Requires: []string{inventory.ID}, Setup: setup}
}

func setup(s game.Setup) error {
	items, err := game.Use[*inventory.Service](s)
	if err != nil {
		return err
	}
	s.Actions(new(Invite), new(Exchange))
	t := &trader{items: items, exchanges: s.Counter("exchanges_total", "Trades completed.")}
	s.Content().Decode("trade", &t.rules)

	rpc.OnTradeInvite(s, t.invite)
	rpc.OnTradeOffer(s, t.offer)
	rpc.OnTradeAccept(s, t.accept)
	rpc.OnTradeCancel(s, func(p game.Player) error {
		abandon(p, p.Name()+" cancelled the trade.")
		return nil
	})
	game.On(s, func(_ game.Zone, e *game.Left) { abandon(e.Player, e.Player.Name()+" has left.") })
	return nil
}

func (t *trader) invite(p game.Player, entity int64) error {
	z := p.Zone()
	other, isPlayer := z.Entity(game.EntityID(entity)).(game.Player)
	switch {
	case !isPlayer || other == p || other.HiddenFrom(p):
		return game.Deny("There is nobody there to trade with.")
	case game.Get[seat](p) != nil:
		return game.Deny("You are trading already.")
	case game.Get[seat](other) != nil || !other.Has(rpc.Trade) || other.Behind():
		return game.Deny("%s cannot trade now.", other.Name())
	case hasInvited(p, other):
		return nil // Asking again would only pester them.
	}
	if err := t.checkRange(p, other); err != nil {
		return err
	}
	action := &Invite{From: p, To: other}
	if err := z.Allow(action); err != nil {
		return err
	}
	if hasInvited(other, p) {
		t.open(other, p)
	} else {
		game.Set(p, invitation{to: other, expires: z.Now() + invitationLife})
		p.Tell("You ask " + other.Name() + " to trade.")
		if other.Ignores(p.AccountID()) {
			return nil // To p it is as if they did not answer.
		}
		rpc.TradeInvited(other, int64(p.ID()), p.Name())
	}
	z.Emit(action)
	return nil
}

func hasInvited(from, to game.Player) bool {
	i := game.Get[invitation](from)
	return i != nil && i.to == to && from.Zone().Now() < i.expires
}

func (t *trader) checkRange(a, b game.Player) error {
	if a.Position().Distance(b.Position()) > t.rules.Range {
		return game.Deny("You are too far apart to trade.")
	}
	if z := a.Zone(); a.HiddenFrom(b) || b.HiddenFrom(a) || z.HasLevel() && !z.LineOfSight(a.Position(), b.Position()) {
		return game.Deny("You must see each other to trade.")
	}
	return nil
}
