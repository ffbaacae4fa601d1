package gametest

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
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
