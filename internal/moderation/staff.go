package moderation

import (
	"context"
	"fmt"
	"net/netip"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// Limits of what staff write, in characters.
const (
	// MaxReason also bounds broadcasts and console lines.
	MaxReason = 500
	MaxNote   = 2000
)

// Actions lists what the audit log calls each thing that is done.
var Actions = []string{
	"kick", "mute", "ban", "lift", "broadcast", "note",
	"teleport", "character.edit", "character.rename",
	"account.create", "account.delete", "account.recover", "account.role", "account.reset", "account.logout", "account.totp",
	"maintenance.on", "maintenance.off", "save", "restart", "restart.cancel", "drain", "console",
	"plugin", "settings",
}

// Staff is one member of staff, acting from one address.
type Staff struct {
	Pool *pgxpool.Pool
	account.Account
	Address netip.Addr
}

// A Receipt is what an action leaves to follow it up with.
type Receipt struct {
	// CommandID is 0 if the action needed nothing of the game servers.
	CommandID int64
	// SanctionID is set by a kick, a mute and a ban.
	SanctionID int64
}

// A deed is what one action did, for the audit log and the game servers.
type deed struct {
	action, target, detail string
	accountID, sanctionID  int64
	command                command.Command // or nil
}

// act runs do for someone who has the role need, and commits what it changed
// together with its command and its audit entry.
func (s Staff) act(ctx context.Context, need account.Role, do func(tx pgx.Tx) (deed, error)) (Receipt, error) {
	var receipt Receipt
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if err := s.authorise(ctx, tx, need); err != nil {
			return err
		}
		d, err := do(tx)
		if err != nil {
			return err
		}
		receipt.SanctionID = d.sanctionID
		if d.command != nil {
			if receipt.CommandID, err = command.Queue(ctx, tx, d.command); err != nil {
				return err
			}
		}
		return Audit(ctx, tx, Entry{
			Actor: s.Username, Address: s.Address, Action: d.action,
			Target: d.target, AccountID: d.accountID, Detail: d.detail, CommandID: receipt.CommandID,
		})
	})
	if err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

// authorise waits for other staff's actions to finish, and then checks that
// none of them took s's right away.
func (s Staff) authorise(ctx context.Context, tx pgx.Tx, need account.Role) error {
	if err := store.New(tx).LockStaffActions(ctx); err != nil {
		return fmt.Errorf("wait for other staff actions: %w", err)
	}
	now, err := account.ByID(ctx, tx, s.ID)
	if err != nil {
		return err
	}
	if !now.Role.AtLeast(need) || !now.Role.AtLeast(s.Role) {
		return refusal.Forbidden("Your role does not allow this.")
	}
	standing, err := StandingOf(ctx, tx, s.ID, netip.Addr{})
	if err != nil {
		return err
	}
	if standing.Ban != nil {
		return refusal.Forbidden(standing.Ban.Message())
	}
	return nil
}

// subject returns an account that s may act on: one whose role is not higher.
func (s Staff) subject(ctx context.Context, tx pgx.Tx, accountID int64) (account.Account, error) {
	subject, err := account.ByID(ctx, tx, accountID)
	if err == nil && !s.Role.AtLeast(subject.Role) {
		err = refusal.Forbidden(subject.Username + " has a higher role than you.")
	}
	return subject, err
}

// line cleans something that staff wrote, and refuses it if empty or too long.
func line(field, s string, limit int) (string, error) {
	s = text.Clean(s)
	switch n := utf8.RuneCountInString(s); {
	case n == 0:
		return "", refusal.Invalid(field, fmt.Sprintf("The %s must not be empty.", field))
	case n > limit:
		return "", refusal.Invalid(field, fmt.Sprintf("The %s has %d characters, and may have %d.", field, n, limit))
	}
	return s, nil
}

// inField puts a refusal that names no field beside the one that caused it.
func inField(field string, err error) error {
	if no, ok := refusal.As(err); ok && no.Field == "" {
		placed := *no
		placed.Field = field
		return &placed
	}
	return err
}
