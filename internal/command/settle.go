package command

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/internal/store"
)

// Settle finishes every command that no living node still has to answer.
func Settle(ctx context.Context, db store.DBTX) error {
	if err := settle(ctx, store.New(db), nil); err != nil {
		return fmt.Errorf("settle commands: %w", err)
	}
	return nil
}

func settle(ctx context.Context, q *store.Queries, only *int64) error {
	rows, err := q.ListAnsweredCommands(ctx, only)
	if err != nil {
		return err
	}
	for _, row := range rows {
		status, result := judge(row)
		if err := finish(ctx, q, row.ID, status, result); err != nil {
			return err
		}
	}
	return nil
}

func finish(ctx context.Context, q *store.Queries, id int64, status Status, result string) error {
	return q.FinishCommand(ctx, store.FinishCommandParams{ID: id, Status: string(status), Result: result})
}

// judge sums the nodes' answers up in one sentence.
func judge(row store.ListAnsweredCommandsRow) (Status, string) {
	if row.Failure != "" {
		return Failed, row.Failure
	}
	cmd, err := decode(row.Kind, row.Arguments)
	if err != nil {
		return Done, row.Output // a newer node understood it
	}
	// What these ask for is stored, and holds for the next join whatever became
	// of the nodes.
	switch cmd.(type) {
	case Recheck:
		if row.Affected == 0 {
			return Done, "In force. Nobody it concerns was online."
		}
		return Done, fmt.Sprintf("Applied to %s online.", count(row.Affected, "player"))
	case Maintenance:
		return Done, fmt.Sprintf("Disconnected %s.", count(row.Affected, "player"))
	}
	switch {
	case row.Answers == 0 && row.Lost > 0:
		return Failed, "The game server stopped before it answered."
	case row.Answers == 0:
		return Failed, "No game server is running."
	}

	switch cmd.(type) {
	case Kick:
		if row.Affected == 0 {
			return Failed, "The character is not online."
		}
		return Done, "Disconnected."
	case Broadcast:
		return Done, fmt.Sprintf("Shown to %s.", count(row.Affected, "player"))
	case Save:
		return Done, fmt.Sprintf("Saved %s.", count(row.Affected, "character"))
	case Restart:
		return Done, fmt.Sprintf("Counting down on %s.", count(row.Answers, "game server"))
	case CancelRestart:
		if row.Affected == 0 {
			return Failed, "No restart was counting down."
		}
		return Done, "The restart is cancelled."
	case Drain:
		return Done, fmt.Sprintf("Moved %s to other nodes.", count(row.Affected, "player"))
	case Edit:
		return Done, "Applied in the game."
	default:
		return Done, row.Output
	}
}

func count(n int32, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
