package game

import (
	"context"
	"database/sql"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// A Server is the process that a plugin runs in: one node, perhaps of many. Keep
// it during [Plugin.Setup] and use it afterwards, from any goroutine.
type Server interface {
	// Name returns the node's name.
	Name() string
	// World returns the name of the node's world, or "" where no zone runs.
	World() string
	Directory
	// SQL returns the game's database. Keep it during [Plugin.Setup], and query it
	// afterwards, but never from a zone's goroutine: use [Go].
	SQL() DB
	// DB returns the same database for database/sql. It is nil during
	// [Plugin.Setup], and in a gametest that has not asked for one.
	DB() *sql.DB
	// Contents returns what each holder has, in one query that locks nothing. It waits
	// for the database.
	Contents(ctx context.Context, holders ...Holder) ([]Goods, error)

	// Publish sends payload to this plugin's subscribers to topic in every
	// process. It does not wait, and delivers at most once.
	Publish(topic string, payload []byte)
	// Subscribe calls deliver, which must not block, for each message on topic
	// until cancel is called. There is no bus yet during [Plugin.Setup], so call
	// it from [Setup.OnStart] or a handler.
	Subscribe(topic string, deliver func(payload []byte)) (cancel func())

	// EachZone runs visit in every zone of this node, on that zone's goroutine,
	// one zone at a time, and waits. Never call it from a zone's goroutine.
	EachZone(ctx context.Context, visit func(Zone)) error

	backend.Sealed
}
