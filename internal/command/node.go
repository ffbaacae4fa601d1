package command

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/internal/store"
)

// An Order is a command that a node has yet to answer.
type Order struct {
	ID      int64
	Command Command
	// Err is set, in place of Command, if this release cannot read the row.
	Err error
}

// An Answer is one node's part of a command's outcome.
type Answer struct {
	// Affected counts the players or characters that the command reached.
	Affected int
	// Output is a console command's reply.
	Output string
	// Failure is a sentence that says why the command failed, if it did.
	Failure string
}

// Waiting returns a node's unanswered commands, oldest first.
func Waiting(ctx context.Context, db store.DBTX, nodeID int64) ([]Order, error) {
	rows, err := store.New(db).ListWaitingCommands(ctx, nodeID)
	if err != nil {
		return nil, fmt.Errorf("list waiting commands: %w", err)
	}
	orders := make([]Order, len(rows))
	for i, row := range rows {
		orders[i].ID = row.ID
		orders[i].Command, orders[i].Err = decode(row.Kind, row.Arguments)
	}
	return orders, nil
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
		err = settle(ctx, q, &id)
	}
	if err != nil {
		return fmt.Errorf("answer command %d: %w", id, err)
	}
	return nil
}
