// Package chat carries chat lines between the zones of a world, and writes the chat log.
package chat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Config is what a [Relay] needs.
type Config struct {
	Tasks   *task.Group
	DB      store.DBTX
	Bus     bus.Bus
	Metrics *metrics.Metrics
	World   string
	// Rooms returns the node's open rooms.
	Rooms func() []*room.Room
}

// A Relay passes on and logs one node's chat.
type Relay struct {
	Config
	// topic carries the lines that every zone of the world hears.
	topic   gameinfo.Topic[game.ChatLine]
	backlog chan logLine
}

// NewRelay returns a relay, which needs Subscribe and WriteLog to be run.
func NewRelay(cfg Config) *Relay {
	return &Relay{Config: cfg, topic: gameinfo.Topic[game.ChatLine]("world_chat." + cfg.World), backlog: make(chan logLine, maxBacklog)}
}

// Backlog returns how many lines are waiting for the log.
func (c *Relay) Backlog() int { return len(c.backlog) }

// Publish takes a line that was spoken in a zone. It never waits.
func (c *Relay) Publish(zoneID string, line game.ChatLine) {
	if line.Everywhere {
		c.topic.Publish(c.Bus, line)
	}
	select {
	case c.backlog <- logLine{line, time.Now(), zoneID}:
	default:
		c.Metrics.Drop("chat_log")
	}
}

// Subscribe passes the world's lines to the node's zones, until cancel is called.
func (c *Relay) Subscribe() (cancel func()) {
	return c.topic.Subscribe(c.Bus, func(line game.ChatLine) {
		for _, r := range c.Rooms() {
			if !r.Zone.Post(func() { r.Zone.Emit(new(line)) }) {
				c.Metrics.Drop("zone_inbox")
			}
		}
	})
}
