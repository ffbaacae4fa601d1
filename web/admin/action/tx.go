package action

import (
	"context"
	"fmt"
	"net/netip"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"

	"github.com/jackc/pgx/v5"
)

// A Tx is the transaction of one action.
type Tx struct {
	pgx.Tx
	Staff Staff
	// ID is the {id} in the action's paths.
	ID int64

	// entry is written to the audit log when the action has succeeded.
	entry moderation.Entry
}

// authorise waits for other staff's actions to finish, and then checks that none
// of them has demoted or banned the actor.
func (tx *Tx) authorise(ctx context.Context, need rules.Role) error {
	if err := store.New(tx).LockStaffActions(ctx); err != nil {
		return fmt.Errorf("wait for other staff actions: %w", err)
	}
	now, err := account.ByID(ctx, tx, tx.Staff.ID)
	if err != nil {
		return err
	}
	if !now.Role.AtLeast(need) || !now.Role.AtLeast(tx.Staff.Role) {
		return refusal.Forbidden("Your role does not allow this.")
	}
	standing, err := moderation.StandingOf(ctx, tx, now.ID, netip.Addr{})
	if err == nil && standing.Ban != nil {
		err = refusal.Forbidden(standing.Ban.Message())
	}
	return err
}

// targetAccount returns the account that is acted on, and names it in the audit
// entry. It refuses one whose role is higher than the actor's.
func (tx *Tx) targetAccount(ctx context.Context, id int64) (account.Account, error) {
	a, err := account.ByID(ctx, tx, id)
	if err == nil && !tx.Staff.Role.AtLeast(a.Role) {
		err = refusal.Forbidden(a.Username + " has a higher role than you.")
	}
	tx.entry.Target, tx.entry.AccountID = a.Username, a.ID
	return a, err
}

// targetCharacter is [Tx.targetAccount] for a character. It also refuses a deleted one.
func (tx *Tx) targetCharacter(ctx context.Context, id int64) (lookup.Character, error) {
	c, err := lookup.CharacterByID(ctx, tx, id, tx.Staff.Role)
	if err == nil {
		_, err = tx.targetAccount(ctx, c.AccountID)
	}
	if err == nil && c.DeletedAt != nil {
		err = refusal.Conflict("", c.Name+" has been deleted.")
	}
	tx.entry.Target = c.Name
	return c, err
}
