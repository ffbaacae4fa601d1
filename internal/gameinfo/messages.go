package gameinfo

import (
	"encoding/json"
	"log/slog"
	"time"

	"github.com/waystone-mmo/waystone/internal/bus"
)

// A Topic is a bus topic whose messages are values of T, as JSON.
type Topic[T any] string

// Publish sends message to the topic's subscribers without waiting.
func (t Topic[T]) Publish(b bus.Bus, message T) {
	payload, err := json.Marshal(message)
	if err != nil {
		slog.Error("encode bus message", "topic", string(t), "error", err)
		return
	}
	b.Publish(string(t), payload)
}

// Subscribe calls deliver, which must not block, for each message until cancel
// is called. A message that does not decode is logged and skipped.
func (t Topic[T]) Subscribe(b bus.Bus, deliver func(T)) (cancel func()) {
	return b.Subscribe(string(t), func(payload []byte) {
		var message T
		if err := json.Unmarshal(payload, &message); err != nil {
			slog.Warn("decode bus message", "topic", string(t), "error", err)
			return
		}
		deliver(message)
	})
}

// The topics.
const (
	// Reports carries one Report a second from each node.
	Reports Topic[Report] = "reports"
	// MapRequests asks for Maps of the zone copy with this id, for MapLease.
	MapRequests Topic[int64] = "map_requests"
	// Maps carries one Map a second for each zone copy that was asked for.
	Maps Topic[Map] = "maps"
)

// NoticeKind is the kind of a row in character_messages whose payload is a JSON string, which
// the player is told. Plugins' kinds all have a dot.
const NoticeKind = "notice"

// MapLease is how long one message on [MapRequests] keeps maps coming.
const MapLease = 5 * time.Second

// A Report is one node's figures for the last second.
type Report struct {
	NodeID     int64          `json:"node_id"`
	Node       string         `json:"node"`
	World      string         `json:"world"`
	Players    int            `json:"players"`
	Queued     int            `json:"queued"`
	Overloaded bool           `json:"overloaded"`
	Tick       time.Duration  `json:"tick"` // the longest of any zone
	SaveLag    time.Duration  `json:"save_lag"`
	BytesIn    int64          `json:"bytes_in"`
	BytesOut   int64          `json:"bytes_out"`
	RestartAt  time.Time      `json:"restart_at,omitzero"` // the end of a running countdown
	Zones      []ZoneReport   `json:"zones"`
	Plugins    []PluginReport `json:"plugins"`
}

// A ZoneReport describes one running copy of a zone.
type ZoneReport struct {
	CopyID   int64         `json:"copy_id"`
	Zone     string        `json:"zone"`
	Number   int           `json:"number"`
	Instance string        `json:"instance,omitempty"`
	Players  int           `json:"players"`
	Entities int           `json:"entities"`
	Tick     time.Duration `json:"tick"`
}

// A PluginReport describes one plugin on one node.
type PluginReport struct {
	ID        string  `json:"id"`
	Version   string  `json:"version"`
	Share     float64 `json:"share"` // of the time spent in ticks, 0 to 1
	Panics    int64   `json:"panics"`
	LastPanic string  `json:"last_panic,omitempty"`
}

// A Map says where the players of one zone copy are.
type Map struct {
	CopyID int64  `json:"copy_id"`
	Zone   string `json:"zone"`
	Dots   []Dot  `json:"dots"`
}

// A Dot is a player on a [Map], in metres.
type Dot struct {
	CharacterID int64   `json:"id,string"`
	Name        string  `json:"name"`
	X           float64 `json:"x"`
	Y           float64 `json:"y"`
	Z           float64 `json:"z"`
}

// Position returns where the player is.
func (d Dot) Position() Point { return Point{d.X, d.Y, d.Z} }
