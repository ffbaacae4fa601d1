package moderation

import (
	"context"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// A Note is something that staff wrote about an account. Its owner never sees it.
type Note struct {
	ID        int64     `json:"id,string"`
	AccountID int64     `json:"account_id,string"`
	Author    string    `json:"author"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

// Notes lists an account's notes, newest first. A search is any part of the text.
func Notes(ctx context.Context, db store.DBTX, accountID int64, query lookup.Query) ([]Note, error) {
	rows, err := store.New(db).ListNotes(ctx, store.ListNotesParams{
		AccountID: accountID, Search: text.Clean(query.Search), Before: query.Before(), RowLimit: query.Limit,
	})
	if err != nil {
		return nil, fmt.Errorf("read the notes on account %d: %w", accountID, err)
	}
	notes := make([]Note, len(rows))
	for i, row := range rows {
		notes[i] = Note(row)
	}
	return notes, nil
}
