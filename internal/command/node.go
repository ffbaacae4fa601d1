package command

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

// An Order is a command that a node has yet to answer.
type Order struct {
	ID   int64
	Kind string
	// Arguments is the command as JSON.
	Arguments []byte
}

// An Answer is one node's part of a command's outcome.
type Answer struct {
	// Affected counts the players or characters that the command reached.
	Affected int
	// Output is the result of an edit, a console command or any other that counts nothing.
	Output string
	// Failure is a sentence that says why the command failed, if it did.
	Failure string
}

// Waiting returns a node's unanswered commands, oldest first, having taken the edits
// that are for it. A character's edits come one at a time.
func Waiting(ctx context.Context, db store.DBTX, nodeID int64) ([]Order, error) {
	if err := store.New(db).TakeEdits(ctx, nodeID); err != nil {
		return nil, fmt.Errorf("take edits: %w", err)
	}
	rows, err := store.New(db).ListWaitingCommands(ctx, nodeID)
	if err != nil {
		return nil, fmt.Errorf("list waiting commands: %w", err)
	}
	orders := make([]Order, len(rows))
	for i, row := range rows {
		orders[i] = Order(row)
	}
	return orders, nil
}

// Requeue gives back an [Edit] that a node has not applied, for whichever node has
// the character next. It is safe to repeat. A nodeID of 0 is for a new edit.
func Requeue(ctx context.Context, db store.DBTX, id, nodeID int64) error {
	q := store.New(db)
	if err := q.HoldCommand(ctx, id, nodeID); err != nil {
		return fmt.Errorf("requeue command %d: %w", id, err)
	}
	return q.Notify(ctx, Channel, []string{""})
}

// Lock reports whether a node has still to answer a command, which then holds until
// tx ends. Work that is committed together with its [Reply] thus happens once.
func Lock(ctx context.Context, tx pgx.Tx, id, nodeID int64) (unanswered bool, err error) {
	locked, err := store.New(tx).LockUnansweredCommand(ctx, id, nodeID)
	return locked > 0, err
}

// Reply records a node's answer, and finishes the command if it was the last.
// It is safe to repeat.
func Reply(ctx context.Context, db store.DBTX, id, nodeID int64, answer Answer) error {
	q := store.New(db)
	err := q.AnswerCommand(ctx, store.AnswerCommandParams{
		CommandID: id, NodeID: nodeID,
		Affected: int32(answer.Affected), Output: answer.Output, Failure: answer.Failure,
	})
	if err == nil {
		err = finishAnswered(ctx, q, &id)
	}
	if err != nil {
		return fmt.Errorf("answer command %d: %w", id, err)
	}
	return nil
}
