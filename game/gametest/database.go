package gametest

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/testdb"
	"github.com/waystone-mmo/waystone/internal/text"
)

// fence is the fencing number of every character, since none changes node.
const fence = 1

// setUpReason is what the ledger says of [Character.Holdings].
const setUpReason = "gametest"

// openDatabase makes the test's database, and runs the plugins' migrations.
func (w *World) openDatabase() {
	w.t.Helper()
	steps, err := zone.Migrations(w.config.Plugins)
	w.must(err)
	// As many connections as a game server's plugins have, so that a test finds what needs more.
	w.pool, err = postgres.Connect(context.Background(), testdb.URL(w.t))
	w.must(err)
	w.t.Cleanup(w.pool.Close)
	_, err = postgres.MigratePlugins(context.Background(), w.pool, steps)
	w.must(err)
}

// connect gives the plugins their process.
func (w *World) connect() {
	process := zone.Process{Node: "test", Bus: w.bus}
	if w.pool != nil {
		process.DB = stdlib.OpenDBFromPool(w.pool)
		w.runtime.SQL().Set(w.pool)
	}
	w.startBackground(&process)
	w.runtime.Connect(process)
}

func (w *World) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// SQL returns the world's database, for a test to read and write as plugins do. It
// needs [Config.Database].
func (w *World) SQL() game.DB { return w.runtime.SQL() }

// querying reports whether anyone is using the database.
func (w *World) querying() bool { return w.pool != nil && w.pool.Stat().AcquiredConns() > 0 }

// insert puts a new character in the database, if there is one, with its account and holdings.
func (w *World) insert(c zone.Character) error {
	if w.pool == nil {
		return nil
	}
	ctx := context.Background()
	return pgx.BeginFunc(ctx, w.pool, func(tx pgx.Tx) error {
		username := fmt.Sprint("account", c.AccountID)
		err := store.New(tx).InsertTestCharacter(ctx, store.InsertTestCharacterParams{
			Username: username, UsernameKey: text.Key(username),
			ID: c.ID, AccountID: c.AccountID, Role: string(c.Role), Name: c.Name, NameKey: text.Key(c.Name),
			Level: int32(c.Stats.Level), Fence: fence,
		})
		if err != nil {
			return fmt.Errorf("store the character %s: %w", c.Name, err)
		}
		grant := ledger.Transfer{Key: fmt.Sprint(setUpReason, c.ID), Reason: setUpReason, Parties: []ledger.Party{{CharacterID: c.ID, Fence: fence}}}
		for item, count := range c.Holdings {
			if count != 0 {
				grant.Moves = append(grant.Moves, ledger.Move{To: c.ID, Item: item, Count: count})
			}
		}
		_, err = ledger.Apply(ctx, tx, grant)
		return err
	})
}

// commit writes a transfer to the database, if there is one. The step waits for it, so
// that tests run the same way each time.
func (w *World) commit(t ledger.Transfer) error {
	if w.pool == nil {
		return nil
	}
	ctx := context.Background()
	return pgx.BeginFunc(ctx, w.pool, func(tx pgx.Tx) error {
		_, err := ledger.Apply(ctx, tx, t)
		return err
	})
}
