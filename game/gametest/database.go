package gametest

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/stdlib"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/postgres/testdb"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// fence is the fencing number of every character, since none changes node.
const fence = 1

// openDatabase makes the test's database, and runs the plugins' migrations.
func (w *World) openDatabase() {
	w.t.Helper()
	steps, err := zone.Migrations(w.config.Plugins)
	w.must(err)
	// As many connections as a game server's plugins have, so that a test finds what needs more.
	w.pool, err = postgres.Connect(context.Background(), testdb.URL(w.t))
	w.must(err)
	w.t.Cleanup(w.pool.Close)
	w.t.Cleanup(w.checkLedger)
	_, err = postgres.MigratePlugins(context.Background(), w.pool, steps)
	w.must(err)
}

// connect gives the plugins their process.
func (w *World) connect() {
	process := zone.Process{Node: "test", Bus: w.bus, Send: w.send}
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

// insert puts a new character in the database, if there is one, with its account.
func (w *World) insert(c zone.Character) error {
	if w.pool == nil {
		return nil
	}
	username := fmt.Sprint("account", c.AccountID)
	err := store.New(w.pool).InsertTestCharacter(context.Background(), store.InsertTestCharacterParams{
		Username: username, UsernameKey: text.Key(username),
		ID: c.ID, AccountID: c.AccountID, Role: string(c.Role), Name: c.Name, NameKey: text.Key(c.Name),
		Level: int32(c.Stats.Level), Fence: fence, Guest: c.LimitedGuest,
	})
	if err != nil {
		return fmt.Errorf("store the character %s: %w", c.Name, err)
	}
	return nil
}

// storeState gives the database a character's saved state, which otherwise stays in memory.
func (w *World) storeState(id int64, saved zone.Saved) error {
	return store.New(w.pool).SetTransferPartyState(context.Background(), store.SetTransferPartyStateParams{
		ID: id, State: saved.State, Version: saved.StateVersion,
	})
}
