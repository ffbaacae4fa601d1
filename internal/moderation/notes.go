package moderation

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/directory"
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

// AddNote writes a note on an account.
func (s Staff) AddNote(ctx context.Context, accountID int64, note string) (Note, error) {
	var row store.Note
	_, err := s.act(ctx, account.Moderator, func(tx pgx.Tx) (deed, error) {
		subject, err := account.ByID(ctx, tx, accountID)
		if err != nil {
			return deed{}, err
		}
		if note, err = line("text", note, MaxNote); err != nil {
			return deed{}, err
		}
		row, err = store.New(tx).InsertNote(ctx, store.InsertNoteParams{AccountID: accountID, Author: s.Username, Text: note})
		// The text stays out of the audit log, so that it goes when the account does.
		return deed{action: "note", target: subject.Username, accountID: accountID}, err
	})
	return Note(row), err
}

// Notes lists an account's notes, newest first. A search is any part of the text.
func Notes(ctx context.Context, db store.DBTX, accountID int64, query directory.Query) ([]Note, error) {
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
