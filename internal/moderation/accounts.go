package moderation

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

// SetRole changes an account's role, unless that would leave no admin who can
// log in.
func (s Staff) SetRole(ctx context.Context, accountID int64, role account.Role) (Receipt, error) {
	return s.actOnAccount(ctx, account.Admin, accountID, func(tx pgx.Tx, subject account.Account) (deed, error) {
		if err := account.SetRole(ctx, tx, accountID, role); err != nil {
			return deed{}, inField("role", err)
		}
		return deed{
			action: "account.role", detail: fmt.Sprintf("from %s to %s", subject.Role, role),
			command: command.Recheck{AccountID: accountID},
		}, nil
	})
}

// IssueReset returns a token with which the account's owner can choose a new
// password.
func (s Staff) IssueReset(ctx context.Context, accountID int64) (token string, err error) {
	_, err = s.actOnAccount(ctx, account.Admin, accountID, func(tx pgx.Tx, _ account.Account) (d deed, err error) {
		token, err = account.IssueReset(ctx, tx, accountID)
		return deed{action: "account.reset", detail: "issued a password reset link"}, err
	})
	return token, err
}

// EndSessions logs an account out of every browser and the game, and ends its API tokens.
func (s Staff) EndSessions(ctx context.Context, accountID int64) error {
	_, err := s.actOnAccount(ctx, account.Moderator, accountID, func(tx pgx.Tx, subject account.Account) (deed, error) {
		return deed{action: "account.logout", detail: "ended all sessions"}, account.EndOtherSessions(ctx, tx, account.Identity{Account: subject})
	})
	return err
}

// DisableTOTP removes the second factor of someone who has lost it.
func (s Staff) DisableTOTP(ctx context.Context, accountID int64) error {
	_, err := s.actOnAccount(ctx, account.Admin, accountID, func(tx pgx.Tx, subject account.Account) (deed, error) {
		if accountID == s.ID {
			return deed{}, refusal.Forbidden("Change your own second factor on your account page, which asks for your password.")
		}
		return deed{action: "account.totp", detail: "turned the second factor off"}, account.DisableTOTP(ctx, tx, subject)
	})
	return err
}

func (s Staff) actOnAccount(ctx context.Context, need account.Role, id int64, do func(pgx.Tx, account.Account) (deed, error)) (Receipt, error) {
	return s.act(ctx, need, func(tx pgx.Tx) (deed, error) {
		subject, err := s.subject(ctx, tx, id)
		if err != nil {
			return deed{}, err
		}
		d, err := do(tx, subject)
		d.target, d.accountID = subject.Username, subject.ID
		return d, err
	})
}
