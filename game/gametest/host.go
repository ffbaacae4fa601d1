package gametest

import (
	"errors"
	"maps"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/text"
)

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

func (w *World) named(name string) *Client {
	c, _ := text.Find(name, w.clients, func(c *Client) string { return c.stored.Name })
	return c
}

func (w *World) withID(id int64) *Client {
	for _, c := range w.clients {
		if c.stored.ID == id {
			return c
		}
	}
	return nil
}

// FailTransfers makes transfers fail with err, such as [game.ErrUnavailable],
// until it is called with nil.
func (w *World) FailTransfers(err error) { w.transferErr = err }

func (h host) Transfer(t ledger.Transfer, done func(map[int64]map[string]int64, error)) {
	if h.transferErr != nil {
		done(nil, h.transferErr)
		return
	}
	holdings, names := map[int64]map[string]int64{}, map[int64]string{}
	for _, party := range t.Parties {
		stored := h.withID(party.CharacterID).stored
		holdings[stored.ID], names[stored.ID] = maps.Clone(stored.Holdings), stored.Name // the zone still reads the old map
	}
	if err := ledger.ApplyInMemory(t, holdings); err != nil {
		if errors.Is(err, ledger.ErrInsufficient) {
			err = game.ErrNotEnough
		}
		done(nil, err)
		return
	}
	if err := h.commit(t); err != nil {
		done(nil, err)
		return
	}

	for _, party := range t.Parties {
		h.withID(party.CharacterID).stored.Holdings = holdings[party.CharacterID]
	}
	for _, move := range t.Moves {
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
			c.stored.MoveTo(to.Position)
			c.zone, c.instance = to.Zone, to.Instance
			c.enter()
		})
	})
}
