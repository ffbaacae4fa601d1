package compat

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/cli/backup"
	"github.com/waystone-mmo/waystone/db"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestReleasedMigrationsAreNeverEdited(t *testing.T) {
	var facts []string
	for pattern, root := range map[string]fs.FS{"schema/*.sql": db.Schema, "game/plugins/*/schema/*.sql": os.DirFS(apptest.Root())} {
		files, err := fs.Glob(root, pattern)
		check(t, err)
		for _, file := range files {
			text, err := fs.ReadFile(root, file)
			check(t, err)
			facts = append(facts, fmt.Sprintf("%s %x", file, sha256.Sum256(text)))
		}
	}
	hold(t, "migrations.txt", facts)
}

// Each schema that was released has a backup of a small game, and all of
// them must come through today's migrations with every row, and be playable.
func TestRecordedDatabasesMigrateWhole(t *testing.T) {
	t.Parallel()
	if *update {
		recordDatabase(t)
	}
	files, _ := filepath.Glob("testdata/schema-*.backup")
	if len(files) == 0 {
		t.Fatal("no database is recorded")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			path, err := filepath.Abs(file)
			check(t, err)
			site := apptest.NewSite(t)
			site.MustRun("", "restore", path)
			compareRows(t, read(t, path), site.DatabaseURL)
			site.MustRun("", "ledger", "check")
			if filepath.Base(file) != "schema-0011.backup" {
				useSchema30(t, site)
				return
			}

			var characters struct{ Items []struct{ Name string } }
			apptest.NewAPI(t, site.Start("web").Portal).Login("veteran").Must("GET", "/characters", nil, &characters)
			if len(characters.Items) != 1 || characters.Items[0].Name != "Zoë" {
				t.Errorf("the veteran's characters are %v", characters.Items)
			}
		})
	}
}

func TestRestoringABackupThatHoldsKeysRotatesThem(t *testing.T) {
	t.Parallel()
	path, err := filepath.Abs("testdata/schema-0011.backup")
	check(t, err)
	site := apptest.NewSite(t)
	site.MustRun("", "restore", path)
	added, err := dbtest.Connect(t, site.DatabaseURL).Exec(t.Context(), "SELECT FROM secrets WHERE starts_with(name, $1)", playtoken.Key.Name+"/")
	check(t, err)
	if added.RowsAffected() != 1 {
		t.Errorf("the restore added %d versions of the key, want 1", added.RowsAffected())
	}
}

// compareRows checks that the database has each row of the backup. A migration
// that moves data on purpose must be given its own check here.
func compareRows(t *testing.T, file []byte, url string) {
	archive, err := backup.Open(bytes.NewReader(file), int64(len(file)))
	check(t, err)
	files, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	check(t, err)
	conn, err := pgx.Connect(t.Context(), url+"&timezone=UTC")
	check(t, err)
	defer conn.Close(t.Context())
	for _, table := range archive.Tables {
		recorded, err := fs.ReadFile(files, "tables/"+table.Name+".tsv")
		check(t, err)
		var now strings.Builder
		_, err = conn.PgConn().CopyTo(t.Context(), &now, fmt.Sprintf(`COPY %s ("%s") TO STDOUT`, table.Name, strings.Join(table.Columns, `", "`)))
		check(t, err)
		rows := slices.Collect(strings.Lines(now.String()))
		for row := range strings.Lines(string(recorded)) {
			if !slices.Contains(rows, row) {
				t.Errorf("%s lost the row %q", table.Name, row)
			}
		}
	}
}

// recordDatabase never replaces a backup, which stands for those of a release's users.
func recordDatabase(t *testing.T) {
	path := fmt.Sprintf("testdata/schema-%04d.backup", postgres.LatestVersion())
	if _, err := os.Stat(path); err == nil {
		return
	}
	site := apptest.NewSite(t)
	site.MustRun(apptest.Password, "account", "create", "veteran", "--role", "admin", "--password-stdin")
	server, portal := serve30(t, site)
	portal.Must("POST", "/characters", apptest.JSON{"name": "Zoë", "choices": apptest.JSON{"class": "paladin", "hair": "red"}}, nil)
	play(t, portal, "/prepare")
	server.Stop()
	pool := dbtest.Connect(t, site.DatabaseURL+"&timezone=UTC")
	_, err := pool.Exec(t.Context(), string(read(t, "testdata/populate.sql")))
	check(t, err)
	var file bytes.Buffer
	_, err = backup.Write(t.Context(), pool, &file, func(table backup.Table) {
		// A restore forgets running processes and nodes, and with them their zones.
		if table.Rows == 0 && !slices.Contains([]string{"processes", "nodes", "zone_copies"}, table.Name) {
			t.Errorf("testdata/populate.sql puts no row in %s", table.Name)
		}
	})
	if check(t, err); t.Failed() {
		t.FailNow()
	}
	write(t, path, file.Bytes())
}
