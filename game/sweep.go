package game

import (
	"context"
	"errors"
	"fmt"
)

// maxSweepFailures ends a sweep, since the database is then more likely at fault than the rows.
const maxSweepFailures = 100

// Sweep ends rows that are due, such as expired listings, each in a transaction of its own. name
// is as for [Transact]. It calls list until that finds nothing. list returns a batch of ids, and
// leaves out those in failed, so that a row which fails does not hold up the rest. end must leave
// a row no longer due, and accept one that has gone meanwhile.
func Sweep(ctx context.Context, server Server, name string, list func(failed []int64) ([]int64, error), end func(ctx context.Context, tx Tx, id int64) error) error {
	var failure error
	for failed := []int64{}; ; {
		ids, err := list(failed)
		if err != nil || len(ids) == 0 {
			return errors.Join(failure, err)
		}
		for _, id := range ids {
			_, err := Transact(ctx, server, name, "", func(ctx context.Context, tx Tx) (struct{}, error) { return struct{}{}, end(ctx, tx, id) })
			if err != nil {
				failed, failure = append(failed, id), fmt.Errorf("%s %d: %w", name, id, err)
			}
			if len(failed) == maxSweepFailures {
				return failure
			}
		}
	}
}
