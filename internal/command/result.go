package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/waystone-mmo/waystone/internal/store"
)

// FinishAnswered finishes every command that no living node still has to answer.
func FinishAnswered(ctx context.Context, db store.DBTX) error {
	if err := finishAnswered(ctx, store.New(db), nil); err != nil {
		return fmt.Errorf("finish commands: %w", err)
	}
	return nil
}

func finishAnswered(ctx context.Context, q *store.Queries, only *int64) error {
	rows, err := q.ListAnsweredCommands(ctx, only)
	if err != nil {
		return err
	}
	for _, row := range rows {
		status, result := summarize(row)
		if err := q.FinishCommand(ctx, store.FinishCommandParams{ID: row.ID, Status: string(status), Result: result}); err != nil {
			return err
		}
	}
	return nil
}

// summarize sums the nodes' answers up in one sentence. For a kind that is not
// listed here, that is what the nodes gave as their output.
func summarize(row store.ListAnsweredCommandsRow) (Status, string) {
	if row.Failure != "" {
		return Failed, row.Failure
	}
	// What these ask for is stored, and holds for the next join whatever became
	// of the nodes.
	switch row.Kind {
	case Recheck{}.Kind():
		var cmd Recheck
		_ = json.Unmarshal(row.Arguments, &cmd) // Queue wrote them
		summary := cmp.Or(cmd.Summary, "Saved.")
		if row.Affected == 0 {
			return Done, summary + " Nobody it concerns was online."
		}
		return Done, fmt.Sprintf("%s Applied to %s online.", summary, count(row.Affected, "player"))
	case Maintenance{}.Kind():
		return Done, fmt.Sprintf("Disconnected %s.", count(row.Affected, "player"))
	}
	switch {
	case row.Answers == 0 && row.Lost > 0:
		return Failed, "The game server stopped before it answered."
	case row.Answers == 0:
		return Failed, "No game server is running."
	}

	switch row.Kind {
	case Kick{}.Kind():
		return Done, "Disconnected."
	case Broadcast{}.Kind():
		return Done, fmt.Sprintf("Shown to %s.", count(row.Affected, "player"))
	case Save{}.Kind():
		return Done, fmt.Sprintf("Saved %s.", count(row.Affected, "character"))
	case Restart{}.Kind():
		return Done, fmt.Sprintf("Counting down on %s.", count(row.Answers, "game server"))
	case CancelRestart{}.Kind():
		if row.Affected == 0 {
			return Failed, "No restart was counting down."
		}
		return Done, "The restart is cancelled."
	case Clip{}.Kind():
		if row.Affected == 0 {
			return Done, "No game server had a recording."
		}
		return Done, fmt.Sprintf("Stored %s.", count(row.Affected, "clip"))
	case Drain{}.Kind():
		return Done, fmt.Sprintf("Moved %s to other nodes.", count(row.Affected, "player"))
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
