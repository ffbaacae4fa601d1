package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Channel is notified when a command commits.
const Channel = "waystone_commands"

// ErrUnknown means that no command has the id.
var ErrUnknown = errors.New("there is no such command")

// ErrNotOnline refuses a [Kick].
var ErrNotOnline = refusal.Conflict("character", "The character is not online.")

// A Status is how far a command has come.
type Status string

// A command is Queued until it is Done or has Failed.
const (
	Queued Status = "queued"
	Done   Status = "done"
	Failed Status = "failed"
)

// An Outcome is what became of a command.
type Outcome struct {
	ID     int64  `json:"id,string"`
	Kind   string `json:"kind"`
	Status Status `json:"status"`
	// Result is a sentence for the person who gave the command.
	Result     string     `json:"result"`
	CreatedAt  time.Time  `json:"created_at"`
	FinishedAt *time.Time `json:"finished_at"`
}

// Queue adds a command, which takes effect if and when tx commits. If no node
// is running, any command but an [Edit] is finished within tx.
func Queue(ctx context.Context, tx pgx.Tx, cmd Command) (int64, error) {
	id, err := queue(ctx, tx, cmd)
	if err != nil {
		return 0, fmt.Errorf("queue %s: %w", cmd.Kind(), err)
	}
	return id, nil
}

func queue(ctx context.Context, tx pgx.Tx, cmd Command) (int64, error) {
	arguments, err := json.Marshal(cmd)
	if err != nil {
		return 0, err
	}
	q := store.New(tx)
	id, err := q.InsertCommand(ctx, cmd.Kind(), arguments)
	if err != nil {
		return 0, err
	}
	switch cmd := cmd.(type) {
	case Edit:
		return id, Requeue(ctx, tx, id, 0)
	case Kick:
		// A client between two nodes may be on neither when each of them looks.
		if marked, err := q.MarkCharacterKicked(ctx, cmd.Reason, cmd.CharacterID); err != nil || marked == 0 {
			return 0, cmp.Or(err, ErrNotOnline)
		}
		return id, deliver(ctx, q, id, nil)
	case Release:
		return id, deliver(ctx, q, id, &cmd.NodeID)
	case Drain:
		return id, deliver(ctx, q, id, &cmd.NodeID)
	default:
		return id, deliver(ctx, q, id, nil)
	}
}

// deliver offers a command to one node, or to all if node is nil.
func deliver(ctx context.Context, q *store.Queries, id int64, node *int64) error {
	offered, err := q.DeliverCommand(ctx, id, node)
	if err != nil {
		return err
	}
	if offered == 0 {
		return finishAnswered(ctx, q, &id)
	}
	return q.Notify(ctx, Channel, []string{""})
}

// Get returns a command's outcome so far, or [ErrUnknown].
func Get(ctx context.Context, db store.DBTX, id int64) (Outcome, error) {
	row, err := store.New(db).GetCommand(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return Outcome{}, ErrUnknown
	} else if err != nil {
		return Outcome{}, fmt.Errorf("read command %d: %w", id, err)
	}
	return Outcome{
		ID: row.ID, Kind: row.Kind, Status: Status(row.Status), Result: row.Result,
		CreatedAt: row.CreatedAt, FinishedAt: row.FinishedAt,
	}, nil
}
