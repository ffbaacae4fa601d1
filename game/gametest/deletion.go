package gametest

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// Delete logs the character out, and deletes it as its owner would on the portal, with
// the plugins' hooks. It needs [Config.Database].
func (c *Client) Delete() error {
	w := c.world
	w.t.Helper()
	c.Leave()
	return character.Delete(context.Background(), w.SQL(), w.runtime.Catalog().Hooks, c.stored.AccountID, c.stored.ID)
}

// DeleteAccount is [Client.Delete] for the character's whole account, and for good.
func (c *Client) DeleteAccount() error {
	w, ctx := c.world, context.Background()
	w.t.Helper()
	for _, other := range w.clients {
		if other.stored.AccountID == c.stored.AccountID {
			other.Leave()
		}
	}
	return postgres.Transact(ctx, w.SQL(), func(tx pgx.Tx) error {
		return account.Delete(ctx, tx, w.runtime.Catalog().Hooks, c.stored.AccountID)
	})
}

// Export returns, by name, what the plugins put in the download of the account's data.
// It needs [Config.Database].
func (c *Client) Export() map[string]json.RawMessage {
	w, ctx := c.world, context.Background()
	w.t.Helper()
	if w.pool != nil {
		saved := c.stored.Saved
		if c.Online() {
			saved = c.player.Saved()
		}
		w.must(w.storeState(c.stored.ID, saved))
	}
	var file bytes.Buffer
	w.must(account.Export(ctx, w.SQL(), w.runtime.Catalog().Hooks, account.Account{ID: c.stored.AccountID}, &file))
	var export struct{ Plugins map[string]json.RawMessage }
	w.must(json.Unmarshal(file.Bytes(), &export))
	return export.Plugins
}
