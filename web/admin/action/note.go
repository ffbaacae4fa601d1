package action

import (
	"context"
	"net/http"

	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// AddNote writes a note on an account. The text stays out of the audit log, so
// that it is deleted with the account.
var AddNote = define(Action[struct{ Text string }]{
	Name: "note", Role: rules.Moderator,
	API: "POST /accounts/{id}/notes", Form: "/accounts/{id}/notes", FormID: "note",
	Do: func(ctx context.Context, tx *Tx, in struct{ Text string }) (Result, error) {
		a, err := tx.targetAccount(ctx, tx.ID)
		if err != nil {
			return Result{}, err
		}
		note, err := cleanLine("text", in.Text, MaxNote)
		if err != nil {
			return Result{}, err
		}
		row, err := store.New(tx).InsertNote(ctx, store.InsertNoteParams{AccountID: a.ID, Author: tx.Staff.Username, Text: note})
		return Result{Notice: "The note is added.", Status: http.StatusCreated, Reply: moderation.Note(row)}, err
	},
})
