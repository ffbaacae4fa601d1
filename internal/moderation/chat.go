package moderation

import (
	"context"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/internal/store"
)

// sweepBatch is how many chat lines one statement deletes.
const sweepBatch = 5000

// A Line is one line of the chat log.
type Line struct {
	ID          int64     `json:"id,string"`
	At          time.Time `json:"at"`
	World       string    `json:"world"`
	Zone        string    `json:"zone"`
	Channel     string    `json:"channel"`
	AccountID   int64     `json:"account_id,string"`
	CharacterID int64     `json:"character_id,string"`
	Speaker     string    `json:"speaker"`
	Recipient   string    `json:"recipient,omitempty"`
	Text        string    `json:"text"`
}

// A ChatFilter chooses chat lines. Its zero fields match everything.
type ChatFilter struct {
	LogFilter
	Channel string
	// Speaker is the name that the character had at the time.
	Speaker string
}

// ChatLog returns chat lines, newest first.
func ChatLog(ctx context.Context, db store.DBTX, f ChatFilter) ([]Line, error) {
	q := store.New(db)
	rows, err := logQueries[store.ChatLog]{
		span: func(since, until time.Time) (span, error) {
			row, err := q.ChatSpan(ctx, since, until)
			return span(row), err
		},
		newest: func(p newestParams) ([]store.ChatLog, error) { return q.NewestChat(ctx, store.NewestChatParams(p)) },
		search: func(p searchParams) ([]store.ChatLog, error) { return q.SearchChat(ctx, store.SearchChatParams(p)) },
	}.find(f.LogFilter, map[string]string{"channel": f.Channel, "speaker": f.Speaker})
	if err != nil {
		return nil, fmt.Errorf("read the chat log: %w", err)
	}
	lines := make([]Line, len(rows))
	for i, row := range rows {
		lines[i] = Line(row)
	}
	return lines, nil
}

// Sweep deletes the chat that is past its retention, and old server commands.
func Sweep(ctx context.Context, db store.DBTX) error {
	q := store.New(db)
	if err := q.SweepCommands(ctx); err != nil {
		return fmt.Errorf("sweep server commands: %w", err)
	}
	for {
		deleted, err := q.SweepChat(ctx, sweepBatch)
		if err != nil {
			return fmt.Errorf("sweep the chat log: %w", err)
		} else if deleted < sweepBatch {
			return nil
		}
	}
}
