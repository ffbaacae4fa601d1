package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Write writes one consistent snapshot of the tables of Waystone's schema to w, and
// blocks no player meanwhile. It calls progress after each table.
func Write(ctx context.Context, pool *pgxpool.Pool, w io.Writer, progress func(Table)) (Manifest, error) {
	ctx = postgres.WithoutTimeout(ctx)
	manifest := Manifest{Format: format, MadeAt: time.Now().UTC().Truncate(time.Second)}
	archive := zip.NewWriter(w)
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: manifest.MadeAt})
	}
	err := pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		schema, err := prepare(ctx, tx, "SHARE")
		if err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, "SELECT max(version_id) FROM goose_db_version").Scan(&manifest.Schema); err != nil {
			return fmt.Errorf("read the schema's version: %w", err)
		}
		if manifest.Tables, _, err = listTables(ctx, tx, schema); err != nil {
			return err
		}
		if _, has := manifest.table(historyTable); has {
			if manifest.Plugins, err = postgres.PluginHistory(ctx, tx); err != nil {
				return err
			}
		}
		manifest.Tables = slices.DeleteFunc(manifest.Tables, func(t Table) bool { return leftOut(t.Name) })
		if manifest.Elsewhere, err = store.New(tx).ListTablesElsewhere(ctx, schema); err != nil {
			return fmt.Errorf("list the tables of other schemas: %w", err)
		}
		for i, table := range manifest.Tables {
			file, err := create(table.file())
			if err != nil {
				return err
			}
			if table.Name == secretsTable {
				continue
			}
			name, columns := table.in(schema)
			copied, err := tx.Conn().PgConn().CopyTo(ctx, file, fmt.Sprintf("COPY %s (%s) TO STDOUT", name, columns))
			if err != nil {
				return fmt.Errorf("copy table %s: %w", table.Name, err)
			}
			manifest.Tables[i].Rows = copied.RowsAffected()
			progress(manifest.Tables[i])
		}
		manifest.Sequences, err = readSequences(ctx, tx, schema)
		return err
	})
	if err != nil {
		return Manifest{}, err
	}
	file, err := create(manifestName)
	if err != nil {
		return Manifest{}, err
	}
	if err := json.NewEncoder(file).Encode(manifest); err != nil {
		return Manifest{}, err
	}
	return manifest, archive.Close()
}
