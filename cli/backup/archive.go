package backup

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/postgres"
)

const (
	format       = 1
	manifestName = "manifest.json"
	maxManifest  = 32 << 20
)

// A backup has no key that a server can make anew, so whoever reads one can neither
// sign a token nor pose as the server.
const (
	// secretsTable is written with no rows. A restore thus empties it, which voids the
	// tokens that name accounts and characters of the data that was replaced.
	secretsTable = "secrets"
	// certificatesTable is left out. A restore thus keeps the target's, since an ACME
	// authority issues only a few a week.
	certificatesTable = "certificates"
)

// historyTable is in the manifest, as [Manifest.Plugins]. A restore only adds to the
// target's, which describes the tables that the target has.
const historyTable = "plugin_migrations"

// leftOut reports whether one of Waystone's tables is neither backed up nor replaced.
func leftOut(table string) bool { return table == certificatesTable || table == historyTable }

// A Manifest describes a backup.
type Manifest struct {
	Format int       `json:"format"`
	Schema int64     `json:"schema"`
	MadeAt time.Time `json:"made_at"`
	Tables []Table   `json:"tables"`
	// Sequences gives each sequence's next value. The highest id in a table
	// would not do: the ledger still names characters that were deleted.
	Sequences map[string]int64 `json:"sequences"`
	// Plugins are the plugins' migrations that had run, in order.
	Plugins []postgres.PluginMigration `json:"plugins,omitempty"`
	// Elsewhere names the user's tables in other schemas, which are not in the backup.
	Elsewhere []string `json:"elsewhere,omitempty"`
}

// HoldsKeys reports whether the backup has the server's keys, as those of schema 11 do.
func (m *Manifest) HoldsKeys() bool {
	secrets, _ := m.table(secretsTable)
	return secrets.Rows > 0
}

// table returns the table of the given name, if the backup has it.
func (m *Manifest) table(name string) (Table, bool) {
	for _, table := range m.Tables {
		if table.Name == name {
			return table, true
		}
	}
	return Table{}, false
}

// A Table is one table of a backup.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
	// types has the type of each column whose type is the schema's own, and else "".
	types []string
}

func (t Table) file() string { return "tables/" + t.Name + ".tsv" }

// in returns the table's name in schema, and its column list, as SQL.
func (t Table) in(schema string) (name, columns string) {
	quoted := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		quoted[i] = pgx.Identifier{column}.Sanitize()
	}
	return pgx.Identifier{schema, t.Name}.Sanitize(), strings.Join(quoted, ", ")
}

// An Archive is a backup that this release can restore.
type Archive struct {
	Manifest
	files *zip.Reader
}

var errNotBackup = errors.New("not a Waystone backup, or only part of one")

// Open reads the manifest of the backup in r, which is size bytes long.
func Open(r io.ReaderAt, size int64) (*Archive, error) {
	files, err := zip.NewReader(r, size)
	if err != nil {
		return nil, errNotBackup
	}
	file, err := files.Open(manifestName)
	if err != nil {
		return nil, errNotBackup
	}
	defer file.Close()
	a := &Archive{files: files}
	text, err := io.ReadAll(io.LimitReader(file, maxManifest))
	if err != nil || json.Unmarshal(text, &a.Manifest) != nil || a.Format < 1 || a.Schema < 1 || len(a.Tables) == 0 {
		return nil, errNotBackup
	}
	if a.Format > format || a.Schema > postgres.LatestVersion() {
		return nil, fmt.Errorf("made by a newer release of Waystone (schema %d, and this release knows %d): restore it with that release",
			a.Schema, postgres.LatestVersion())
	}
	return a, nil
}

// CheckPlugins fails if the backup comes from a newer version of a plugin whose
// migrations are among steps.
func (a *Archive) CheckPlugins(steps []postgres.PluginMigration) error {
	missing, err := postgres.Missing(steps, a.Plugins)
	if err != nil {
		return fmt.Errorf("its plugins' tables were not made as this server's are: %w", err)
	}
	for _, step := range missing {
		if len(postgres.OfPlugin(steps, step.Plugin)) > 0 {
			return fmt.Errorf("made after %v, which this server lacks: restore it with the newer version of the plugin", step)
		}
	}
	return nil
}
