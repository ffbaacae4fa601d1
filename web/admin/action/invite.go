package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
)

// An InviteInput asks for Count codes, each of which makes Uses accounts within Days.
// Count and Uses are 1 if they are left out, and no Days is for ever.
type InviteInput struct {
	Count, Uses *int32
	Days        int32
	Note        string
}

// Invite makes invitation codes. They stay out of the audit log, which viewers read.
var Invite = define(Action[InviteInput]{
	Name: "invitation.create", Role: rules.Moderator,
	API: "POST /invitations", Form: "/invitations", FormID: "invite",
	Do: func(ctx context.Context, tx *Tx, in InviteInput) (Result, error) {
		count, uses := *cmp.Or(in.Count, new(int32(1))), *cmp.Or(in.Uses, new(int32(1)))
		var noteErr error
		if strings.TrimSpace(in.Note) != "" {
			in.Note, noteErr = cleanLine("note", in.Note, MaxReason)
		}
		err := errors.Join(checkRange("count", count, 1, 500), checkRange("uses", uses, 1, 1_000_000), checkRange("days", in.Days, 0, 3650), noteErr)
		if err != nil {
			return Result{}, err
		}
		var (
			made  views.List[account.Invitation]
			codes []string
		)
		for range count {
			invitation, err := account.Invite(ctx, tx, tx.Staff.Username, strings.TrimSpace(in.Note), uses, in.Days)
			if err != nil {
				return Result{}, err
			}
			made.Items, codes = append(made.Items, invitation), append(codes, invitation.Code)
		}
		return Result{
			Detail: strings.TrimSpace(fmt.Sprintf("count=%d uses=%d days=%d %s", count, uses, in.Days, in.Note)),
			Status: http.StatusCreated, Reply: made, Show: url.Values{"codes": codes},
		}, nil
	},
})

// WithdrawInvitation deletes a code.
var WithdrawInvitation = define(Action[struct{}]{
	Name: "invitation.delete", Role: rules.Moderator,
	API: "DELETE /invitations/{id}", Form: "/invitations/{id}",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		note, err := account.Withdraw(ctx, tx, tx.ID)
		return Result{Detail: strings.TrimSpace(fmt.Sprintf("id=%d %s", tx.ID, note)), Notice: "The code is deleted."}, err
	},
})

func checkRange(field string, n, least, most int32) error {
	if n < least || n > most {
		return refusal.Invalid(field, fmt.Sprintf("Give %s from %d to %d.", field, least, most))
	}
	return nil
}
