package gametest

import (
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/text"
)

// An Entry is one move in the ledger.
type Entry struct {
	Reason string
	// From and To are characters' names, or empty for the world.
	From, To string
	Item     string
	Count    int64
}

// Ledger returns every move that has been committed.
func (w *World) Ledger() []Entry { return slices.Clone(w.ledger) }

// FailTransfers makes transfers fail with err, such as [game.ErrUnavailable],
// until it is called with nil.
func (w *World) FailTransfers(err error) { w.transferErr = err }

// ChatLog returns every line that has been published.
func (w *World) ChatLog() []game.ChatLine { return slices.Clone(w.chatLog) }

// Metric returns the value of a plugin's counter or gauge, by its full name.
func (w *World) Metric(name string) float64 {
	w.t.Helper()
	registry := prometheus.NewRegistry()
	registry.MustRegister(w.runtime.Collectors()...)
	families, err := registry.Gather()
	for _, family := range families {
		if family.GetName() == name {
			metric := family.GetMetric()[0]
			return metric.GetCounter().GetValue() + metric.GetGauge().GetValue()
		}
	}
	w.t.Fatalf("no plugin has the metric %s (%v)", name, err)
	return 0
}

// host stands in for the server and its database.
type host struct{ *World }

func (h host) Now() time.Time { return h.now }

func (h host) Save() {} // nothing here can crash, so the save on leaving is enough

func (h host) Publish(line game.ChatLine) {
	h.chatLog = append(h.chatLog, line)
	if line.Everywhere {
		for _, z := range h.zones {
			z.Deliver(func() { z.Emit(new(line)) })
		}
	}
}

func (h host) Locate(name string, done func(game.Whereabouts, error)) {
	c := h.named(name)
	if c == nil {
		done(game.Whereabouts{}, game.ErrNoCharacter)
		return
	}
	done(game.Whereabouts{CharacterID: c.stored.ID, AccountID: c.stored.AccountID, Name: c.stored.Name, Online: c.Online(), Zone: c.zone}, nil)
}

func (w *World) named(name string) *Client {
	key := text.Key(name)
	for _, c := range w.clients {
		if c.key == key {
			return c
		}
	}
	return nil
}

func (h host) Transfer(t zone.Transfer, done func(map[int64]map[string]int64, error)) {
	if h.transferErr != nil {
		done(nil, h.transferErr)
		return
	}
	holdings, names := map[int64]map[string]int64{}, map[int64]string{}
	for _, party := range t.Parties {
		c := party.Client.(*connection).client
		c.stored.Holdings = maps.Clone(c.stored.Holdings) // the zone still reads the old map
		holdings[party.CharacterID], names[party.CharacterID] = c.stored.Holdings, c.stored.Name
	}
	for _, move := range t.Moves {
		if move.From != 0 {
			holdings[move.From][move.Item] -= move.Count
		}
		if move.To != 0 {
			holdings[move.To][move.Item] += move.Count
		}
		h.ledger = append(h.ledger, Entry{t.Reason, names[move.From], names[move.To], move.Item, move.Count})
	}
	done(holdings, nil)
}

func (h host) Travel(p *zone.Player, to game.Destination, _ func(error)) {
	c := p.Client().(*connection).client
	from := p.Zone().(*zone.Zone)
	from.Deliver(func() {
		if !p.Present() {
			return
		}
		from.Leave(p, func(last zone.Character) {
			c.stored = last
			c.stored.Placed = to.Position != nil
			if to.Position != nil {
				c.stored.Position = *to.Position
			}
			c.zone, c.instance = to.Zone, to.Instance
			c.enter()
		})
	})
}
