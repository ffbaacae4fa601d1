package gametest

import (
	"errors"
	"maps"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/zone"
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

// FailTransfers makes transfers fail with err, such as [game.ErrUnavailable],
// until it is called with nil.
func (w *World) FailTransfers(err error) { w.transferErr = err }

func (h host) Transfer(t zone.Transfer, done func(map[int64]map[string]int64, error)) {
	if h.transferErr != nil {
		done(nil, h.transferErr)
		return
	}
	entry := ledger.Transfer{Key: "test", Reason: t.Reason}
	holdings, names := map[int64]map[string]int64{}, map[int64]string{}
	for _, party := range t.Parties {
		stored := party.Client.(*connection).client.stored
		holdings[stored.ID], names[stored.ID] = maps.Clone(stored.Holdings), stored.Name // the zone still reads the old map
		entry.Parties = append(entry.Parties, ledger.Party{CharacterID: stored.ID, State: party.State})
	}
	for _, move := range t.Moves {
		entry.Moves = append(entry.Moves, ledger.Move{Item: move.Item, Count: move.Count, From: move.From, To: move.To})
	}
	if err := ledger.Rehearse(entry, holdings); err != nil {
		if errors.Is(err, ledger.ErrInsufficient) {
			err = game.ErrNotEnough
		}
		done(nil, err)
		return
	}

	for _, party := range t.Parties {
		party.Client.(*connection).client.stored.Holdings = holdings[party.CharacterID]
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
			c.stored.Placed = to.Position != nil
			if to.Position != nil {
				c.stored.Position = *to.Position
			}
			c.zone, c.instance = to.Zone, to.Instance
			c.enter()
		})
	})
}
