package account

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

var (
	errInvitationRequired = &refusal.Error{
		Kind: refusal.KindForbidden, Code: "invitation_required", Field: "invitation", Message: "New players need an invitation code.",
	}
	errWrongInvitation = &refusal.Error{
		Kind: refusal.KindForbidden, Code: "wrong_invitation", Field: "invitation", Message: "That invitation code is wrong, has expired or is used up.",
	}
)

// An Invitation is a code that lets people register while that is [ByInvitation].
type Invitation struct {
	ID   int64  `json:"id,string"`
	Code string `json:"code"`
	Note string `json:"note"`
	// Uses is how many accounts it can make, and Used how many it has made.
	Uses      int32      `json:"uses"`
	Used      int32      `json:"used"`
	CreatedBy string     `json:"created_by"`
	CreatedAt time.Time  `json:"created_at"`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
}

// Invite makes an invitation that lasts for some days, or with 0 for ever.
func Invite(ctx context.Context, db store.DBTX, by, note string, uses, days int32) (Invitation, error) {
	params := store.InsertInvitationParams{Code: newTypedCode(), Note: note, Uses: uses, CreatedBy: by}
	if days > 0 {
		params.Days = &days
	}
	row, err := store.New(db).InsertInvitation(ctx, params)
	if err != nil {
		return Invitation{}, fmt.Errorf("make an invitation: %w", err)
	}
	return Invitation(row), nil
}

// Invitations lists those below an id whose code or note has search, newest first.
func Invitations(ctx context.Context, db store.DBTX, search string, before int64, limit int32) ([]Invitation, error) {
	rows, err := store.New(db).ListInvitations(ctx, store.ListInvitationsParams{Search: text.Clean(search), Before: before, RowLimit: limit})
	if err != nil {
		return nil, fmt.Errorf("list invitations: %w", err)
	}
	invitations := make([]Invitation, len(rows))
	for i, row := range rows {
		invitations[i] = Invitation(row)
	}
	return invitations, nil
}

// Withdraw deletes an invitation, and returns its note. The accounts that it made stay.
func Withdraw(ctx context.Context, db store.DBTX, id int64) (note string, err error) {
	note, err = store.New(db).DeleteInvitation(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", refusal.NotFound("There is no such invitation.")
	} else if err != nil {
		return "", fmt.Errorf("delete invitation %d: %w", id, err)
	}
	return note, nil
}

func spendInvitation(ctx context.Context, tx pgx.Tx, typed string) error {
	spent, err := store.New(tx).SpendInvitation(ctx, typedCode(typed))
	if err != nil {
		return fmt.Errorf("spend an invitation: %w", err)
	} else if spent == 0 {
		return errWrongInvitation
	}
	return nil
}

// newTypedCode returns 60 random bits for a person to type, such as K7QD-M2XA-PF4T.
func newTypedCode() string { return typedCode(rand.Text()[:12]) }

// Base 32 has none of these digits, so they are misread letters.
var misread = strings.NewReplacer("0", "O", "1", "I", "8", "B")

// typedCode returns a code as newTypedCode writes it, or "" if it cannot be one.
func typedCode(typed string) string {
	s := misread.Replace(strings.ToUpper(plainCode(text.Clean(typed))))
	if len(s) != 12 || strings.ContainsFunc(s, func(r rune) bool { return r > 'Z' }) {
		return ""
	}
	return s[:4] + "-" + s[4:8] + "-" + s[8:]
}
