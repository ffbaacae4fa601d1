package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/waystone-mmo/waystone/internal/store"
)

// ErrReferenced means that a table's constraint, such as ON DELETE RESTRICT, forbids
// a deletion.
var ErrReferenced = errors.New("another table forbids the deletion")

// DeleteRow deletes the row of table that has this id. A foreign key with no
// ON DELETE rule, as a studio's table may have, does not stop it: the reference is set
// to null if it may be, and otherwise its row is deleted too.
func DeleteRow(ctx context.Context, tx pgx.Tx, table string, id int64) error {
	keys, err := store.New(tx).ListReferences(ctx)
	if err != nil {
		return fmt.Errorf("list the foreign keys: %w", err)
	}
	d := deletion{keys: keys}
	where := fmt.Sprint("id = ", id)
	d.follow(table, where, nil)

	// Such keys are checked when a statement ends, so in one the order does not matter.
	last := "DELETE FROM " + table + " WHERE " + where
	if len(d.deletes) > 0 {
		last = "WITH " + strings.Join(d.deletes, ", ") + " " + last
	}
	_, err = tx.Exec(ctx, strings.Join(append(d.updates, last), "; "))
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(failure.Code, integrityViolations) {
		return fmt.Errorf("%w: %w", ErrReferenced, err)
	}
	return err
}

// A deletion collects the statements that clear the way for one.
type deletion struct {
	keys             []store.ListReferencesRow
	updates, deletes []string
}

// follow deals with what refers to the rows of table that match where. path has the
// keys that led here, so that a cycle ends.
func (d *deletion) follow(table, where string, path []int) {
	for i, key := range d.keys {
		if key.Parent != table || slices.Contains(path, i) {
			continue
		}
		referring := fmt.Sprintf("(%s) IN (SELECT %s FROM %s WHERE %s)",
			strings.Join(key.Columns, ", "), strings.Join(key.ParentColumns, ", "), table, where)
		if !key.Cascades && len(key.Nullable) > 0 {
			d.updates = append(d.updates, fmt.Sprintf("UPDATE %s SET %s = NULL WHERE %s", key.Child, strings.Join(key.Nullable, " = NULL, "), referring))
			continue
		}
		if !key.Cascades {
			d.deletes = append(d.deletes, fmt.Sprintf("deleted_%d AS (DELETE FROM %s WHERE %s)", len(d.deletes), key.Child, referring))
		}
		d.follow(key.Child, referring, append(slices.Clip(path), i))
	}
}
