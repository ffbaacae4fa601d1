package backup

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

// prepare sets tx up for copying and returns the name of the schema in use.
// The lock waits for a migration or a restore, and holds later ones off. It
// comes first because any query would fix the transaction's snapshot.
func prepare(ctx context.Context, tx pgx.Tx, lockMode string) (schema string, err error) {
	if _, err := tx.Exec(ctx, "LOCK TABLE goose_db_version IN "+lockMode+" MODE"); err != nil {
		return "", fmt.Errorf("find Waystone's tables: %w", err)
	}
	queries := store.New(tx)
	if err := queries.LimitIdleTransactions(ctx, 0, true); err != nil {
		return "", err
	}
	return queries.PrepareCopy(ctx)
}

// listTables returns the tables of schema.
// Those that belong to an extension are the extension's to fill, and are only named.
func listTables(ctx context.Context, tx pgx.Tx, schema string) (tables []Table, ofExtensions []string, err error) {
	rows, err := store.New(tx).ListTables(ctx, schema)
	if err != nil {
		return nil, nil, fmt.Errorf("list the tables: %w", err)
	}
	for _, row := range rows {
		if row.OfExtension {
			ofExtensions = append(ofExtensions, row.Name)
		} else {
			tables = append(tables, Table{Name: row.Name, Columns: row.Columns, types: row.Types})
		}
	}
	return tables, ofExtensions, nil
}

func readSequences(ctx context.Context, tx pgx.Tx, schema string) (map[string]int64, error) {
	rows, err := store.New(tx).ListSequences(ctx, schema)
	if err != nil {
		return nil, fmt.Errorf("list the sequences: %w", err)
	}
	sequences := make(map[string]int64, len(rows))
	for _, row := range rows {
		sequences[row.Name] = row.Next
	}
	return sequences, nil
}

// writeSequences does not use setval, which a rollback would not undo.
func writeSequences(ctx context.Context, tx pgx.Tx, schema string, sequences map[string]int64) error {
	present, err := readSequences(ctx, tx, schema)
	if err != nil {
		return err
	}
	for name, next := range sequences {
		if _, ok := present[name]; !ok {
			continue
		}
		statement := fmt.Sprintf("ALTER SEQUENCE %s START WITH %d RESTART", pgx.Identifier{schema, name}.Sanitize(), next)
		if _, err := tx.Exec(ctx, statement); err != nil {
			return fmt.Errorf("restore sequence %s: %w", name, err)
		}
	}
	return nil
}

// withoutForeignKeys runs work while no table refers to the given ones, and then
// checks those references again. TRUNCATE would otherwise have to empty other tables
// too, and two tables that refer to each other could not be filled.
func withoutForeignKeys(ctx context.Context, tx pgx.Tx, tables []string, work func() error) error {
	keys, err := store.New(tx).ListForeignKeysInto(ctx, tables)
	if err != nil {
		return fmt.Errorf("list the foreign keys: %w", err)
	}
	for _, key := range keys {
		if _, err := tx.Exec(ctx, "ALTER TABLE "+key.TableName+" DROP CONSTRAINT "+key.Name); err != nil {
			return fmt.Errorf("set aside a foreign key of the table %s: %w", key.TableName, err)
		}
	}
	if err := work(); err != nil {
		return err
	}
	for _, key := range keys {
		if _, err := tx.Exec(ctx, "ALTER TABLE "+key.TableName+" ADD CONSTRAINT "+key.Name+" "+key.Definition); err != nil && key.Among {
			return fmt.Errorf("check the restored table %s: %w", key.TableName, err)
		} else if err != nil {
			return fmt.Errorf("the table %s is not in the backup, and refers to rows that are not in it either (%w): "+
				"delete its rows that do, or restore into another database", key.TableName, err)
		}
	}
	return nil
}
