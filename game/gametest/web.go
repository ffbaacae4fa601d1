package gametest

import (
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// Web returns what package pagetest needs to serve the world's portal and admin panel.
// Tests have no use for it.
func (w *World) Web() (*gameinfo.Catalog, *pgxpool.Pool, bus.Bus) {
	w.t.Helper()
	if w.pool == nil {
		w.t.Fatal("the portal and the admin panel need a database: set Config.Database")
	}
	return w.runtime.Catalog(), w.pool, w.bus
}

// CharacterID returns the id of the client's character, also while it is offline.
func (c *Client) CharacterID() int64 { return c.stored.ID }

// AccountID returns the id of that character's account.
func (c *Client) AccountID() int64 { return c.stored.AccountID }
