package dashboard

import (
	"context"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// keptCrashes is how many crashes are kept, at most.
const keptCrashes = 1000

// A Crash is a panic that restarted a game server or one of its zones.
type Crash struct {
	ID   int64     `json:"id,string"`
	At   time.Time `json:"at"`
	Node string    `json:"node"`
	// Zone is empty when the whole game server restarted.
	Zone    string `json:"zone"`
	Message string `json:"message"`
	// Stack is left out of an [Overview].
	Stack string `json:"stack,omitempty"`
}

// Crashes lists crashes, newest first. A search is any part of the node, the
// zone or the message.
func Crashes(ctx context.Context, db store.DBTX, query lookup.Query) ([]Crash, error) {
	rows, err := store.New(db).ListCrashes(ctx, store.ListCrashesParams{
		Search: text.Clean(query.Search), Before: query.Before(), RowLimit: query.Limit,
	})
	if err != nil {
		return nil, fmt.Errorf("read crashes: %w", err)
	}
	crashes := make([]Crash, len(rows))
	for i, row := range rows {
		crashes[i] = Crash(row)
	}
	return crashes, nil
}

// Sweep deletes old figures and crashes.
func Sweep(ctx context.Context, db store.DBTX) error {
	q := store.New(db)
	if err := q.SweepFigures(ctx); err != nil {
		return fmt.Errorf("sweep figures: %w", err)
	}
	if err := q.SweepCrashes(ctx, keptCrashes); err != nil {
		return fmt.Errorf("sweep crashes: %w", err)
	}
	return nil
}
