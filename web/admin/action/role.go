package action

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// RoleInput is an account's new role.
type RoleInput struct{ Role rules.Role }

// SetRole changes an account's role, unless that would leave no admin who can log in.
var SetRole = define(Action[RoleInput]{
	Name: "account.role", Role: rules.Admin,
	API: "PUT /accounts/{id}/role", Form: "/accounts/{id}/role", FormID: "role",
	Do: func(ctx context.Context, tx *Tx, in RoleInput) (Result, error) {
		a, err := tx.targetAccount(ctx, tx.ID)
		if err == nil {
			err = inField("role", account.SetRole(ctx, tx, a.ID, in.Role))
		}
		return Result{
			Detail:  fmt.Sprintf("from %s to %s", a.Role, in.Role),
			Command: command.Recheck{AccountID: a.ID, Summary: fmt.Sprintf("The role is now %s.", in.Role)},
		}, err
	},
})
