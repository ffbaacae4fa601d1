package account

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

func checkRole(r rules.Role) error {
	if !slices.Contains(rules.Roles, r) {
		return refusal.Invalid("role", "The role must be player, viewer, moderator or admin.")
	}
	return nil
}

// SetRole changes an account's role, unless that would leave no admin.
func SetRole(ctx context.Context, tx pgx.Tx, id int64, role rules.Role) error {
	if err := checkRole(role); err != nil {
		return err
	}
	if role != rules.Player {
		if a, err := ByID(ctx, tx, id); err != nil {
			return err
		} else if a.Guest {
			return ErrClaimFirst
		}
	}
	if role != rules.Admin {
		if err := keepAnAdmin(ctx, tx, id); err != nil {
			return err
		}
	}
	changed, err := store.New(tx).UpdateAccountRole(ctx, id, string(role))
	if err != nil {
		return fmt.Errorf("set the role of account %d: %w", id, err)
	} else if changed == 0 {
		return ErrNotFound
	}
	return nil
}

// keepAnAdmin refuses if leaving is the only admin who can get in. It locks the
// admins until tx ends, so that two cannot each leave because the other remains.
func keepAnAdmin(ctx context.Context, tx pgx.Tx, leaving int64) error {
	admins, err := store.New(tx).LockAdminAccounts(ctx)
	if err != nil {
		return fmt.Errorf("lock the admins: %w", err)
	}
	if !slices.Contains(admins, leaving) {
		return nil
	}
	if others, err := store.New(tx).CountOtherAdmins(ctx, leaving); err != nil {
		return fmt.Errorf("count the admins: %w", err)
	} else if others == 0 {
		return refusal.Conflict("", "This is the last admin who is not banned. Make another account an admin first.")
	}
	return nil
}
