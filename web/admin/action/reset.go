package action

import (
	"context"
	"net/http"
	"net/url"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// IssueReset makes a link with which an account's owner can choose a new password.
var IssueReset = define(Action[struct{}]{
	Name: "account.reset", Role: rules.Admin,
	API: "POST /accounts/{id}/reset-link", Form: "/accounts/{id}/reset", FormID: "reset",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		if _, err := tx.targetAccount(ctx, tx.ID); err != nil {
			return Result{}, err
		}
		token, err := account.IssueReset(ctx, tx, tx.ID)
		link := tx.Staff.PortalURL + "/reset?token=" + token
		return Result{
			Detail: "issued a password reset link",
			Status: http.StatusOK, Reply: map[string]string{"url": link}, Show: url.Values{"url": {link}},
		}, err
	},
})
