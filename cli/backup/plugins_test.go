package backup_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/cli/backup"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// clans has an enum, a row from the start, two tables that refer to each other, and a
// second step that renames one table and rewrites rows.
var clans = []postgres.PluginMigration{
	{Plugin: "clan", Version: 1, SQL: `
		CREATE TYPE clan_mood AS ENUM ('calm', 'wild');
		CREATE TABLE clans (id serial PRIMARY KEY, name text, moods clan_mood[], chief bigint);
		CREATE TABLE clan_people (id bigint PRIMARY KEY REFERENCES characters, clan int REFERENCES clans);
		ALTER TABLE clans ADD FOREIGN KEY (chief) REFERENCES clan_people;
		INSERT INTO clans (name) VALUES ('first')`},
	{Plugin: "clan", Version: 2, SQL: "ALTER TABLE clan_people RENAME TO clan_members; UPDATE clans SET name = upper(name) -- shout"},
}

const clanRows = `INSERT INTO clans (name, moods) VALUES ('wolves', '{wild}'); INSERT INTO clan_people VALUES (1, 2); UPDATE clans SET chief = 1 WHERE id = 2`

func withPlugins(t *testing.T, pool *pgxpool.Pool, steps ...postgres.PluginMigration) *pgxpool.Pool {
	t.Helper()
	if _, err := postgres.MigratePlugins(t.Context(), pool, steps); err != nil {
		t.Fatal(err)
	}
	return pool
}

func TestAPluginsTablesAreRestoredWhateverVersionTheServerHas(t *testing.T) {
	t.Parallel()
	source := withPlugins(t, dbtest.New(t), clans[0])
	exec(t, source, players+clanRows)
	file := write(t, source, ignore)
	for name, has := range map[string][]postgres.PluginMigration{"gone": nil, "the same": clans[:1], "newer": clans} {
		t.Run(name, func(t *testing.T) {
			target := withPlugins(t, dbtest.New(t), has...)
			if err := restore(t, target, file, false); err != nil {
				t.Fatal(err)
			}
			withPlugins(t, target, clans...) // the next start of a server that has the plugin
			got := value(t, target, `SELECT string_agg(c::text, '' ORDER BY id) || (SELECT m::text FROM clan_members m) || nextval('clans_id_seq') FROM clans c`)
			if want := "(1,FIRST,,)(2,WOLVES,{wild},1)(1,2)3"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if _, err := target.Exec(t.Context(), "UPDATE clans SET chief = 99"); err == nil {
				t.Error("a foreign key is gone")
			}
		})
	}

	file = write(t, withPlugins(t, source, clans...), ignore)
	archive, err := backup.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	if err := archive.CheckPlugins(clans[:1]); err == nil || !strings.Contains(err.Error(), "newer version of the plugin") {
		t.Errorf("for an older plugin: %v", err)
	}
	if err := archive.CheckPlugins(nil); err != nil {
		t.Errorf("without the plugin: %v", err)
	}
}

func TestABackupFromBeforeAPluginsMigrationsResetsItsTablesOrFillsThoseItAdopted(t *testing.T) {
	bothSchemas(t, func(t *testing.T, source *pgxpool.Pool) {
		const pets = "CREATE TABLE IF NOT EXISTS pets (name text);"
		exec(t, source, players+pets+"INSERT INTO pets VALUES ('rex')")
		target := withPlugins(t, dbtest.New(t), clans[0],
			postgres.PluginMigration{Plugin: "pet", Version: 1, SQL: pets},
			postgres.PluginMigration{Plugin: "pet", Version: 2, SQL: "ALTER TABLE pets RENAME name TO called"})
		exec(t, target, players+clanRows)
		if err := restore(t, target, write(t, source, ignore), true); err != nil {
			t.Fatal(err)
		}
		if got := value(t, target, "SELECT string_agg(name, ',') || (SELECT count(*) FROM clan_people) || (SELECT called FROM pets) FROM clans"); got != "first0rex" {
			t.Errorf("got %s", got)
		}
	})
}
