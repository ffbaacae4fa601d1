package account

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Role says what an account may do. Each includes those before it.
type Role string

// The roles. All but Player are staff.
const (
	Player    Role = "player"
	Viewer    Role = "viewer"
	Moderator Role = "moderator"
	Admin     Role = "admin"
)

// Roles lists the roles from the lowest up.
var Roles = []Role{Player, Viewer, Moderator, Admin}

// AtLeast reports whether r includes other. An unknown role includes none and is
// included in none, so a misspelling opens nothing.
func (r Role) AtLeast(other Role) bool {
	needed := slices.Index(Roles, other)
	return needed >= 0 && slices.Index(Roles, r) >= needed
}

func (r Role) check() error {
	if !slices.Contains(Roles, r) {
		return refusal.Invalid("role", "The role must be player, viewer, moderator or admin.")
	}
	return nil
}

// SetRole changes an account's role, unless that would leave no admin.
func SetRole(ctx context.Context, tx pgx.Tx, id int64, role Role) error {
	if err := role.check(); err != nil {
		return err
	}
	if role != Admin {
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
