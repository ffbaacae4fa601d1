package portal

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/web/internal/auth"
	"github.com/waystone-mmo/waystone/web/internal/email"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

const (
	// mailsPerHour is how many mails one account may have waiting or sent in the last
	// hour. Beyond it nothing is sent and nothing is said, which would give the
	// account away.
	mailsPerHour = 3
	mailTimeout  = 30 * time.Second
	// Mails go one at a time, since relays limit connections. One that takes longer
	// than slowMail goes on beside the next.
	slowMail = time.Second
	// The wait before a retry doubles from firstRetry to lastRetry.
	firstRetry = time.Second
	lastRetry  = time.Minute
)

const resetMail = `Someone, we hope you, asked to reset the password of %s.

Choose a new one here. The link works once, for an hour:

%s/reset?token=%s

If it was not you, ignore this mail and nothing will change.
`

const verifyMail = `This address was given for the account %s.

If that is yours, follow this link within a day, and log in if you are asked to.
The address can then be used to reset your password.

%s%s?token=%s

If it is not yours, ignore this mail and nothing will change.
`

// A mailer sends the links that reset a password or verify an address. Its queue is a
// table, so a mail outlasts a restart, and any web process may send it.
type mailer struct {
	site   *frame.Site
	sender *email.Sender
	wake   wakeup
}

// queue adds a mail for each account that login names. It runs the same statements
// whether or not there is one.
func (m *mailer) queue(ctx context.Context, tx pgx.Tx, login string) error {
	accounts, err := account.Reachable(ctx, tx, login)
	if err != nil {
		return err
	}
	ids := make([]int64, len(accounts))
	for i, a := range accounts {
		ids[i] = a.ID
	}
	if err = store.New(tx).LockResetMails(ctx, ids); err == nil {
		err = store.New(tx).QueueResetMails(ctx, ids, mailsPerHour)
	}
	if err != nil {
		return fmt.Errorf("queue a reset mail: %w", err)
	}
	return nil
}

// run sends the mails that are due, until ctx ends.
func (m *mailer) run(ctx context.Context) {
	var sending sync.WaitGroup
	defer sending.Wait()
	for ctx.Err() == nil {
		mail, err := store.New(m.site.Pool).ClaimResetMail(ctx, 2*mailTimeout.Seconds())
		if errors.Is(err, pgx.ErrNoRows) {
			m.wake.wait(ctx, firstRetry)
			continue
		} else if err != nil {
			m.warn(ctx, "could not read the queue of mails", "error", err)
			m.wake.wait(ctx, 10*firstRetry)
			continue
		}
		done := newWakeup()
		sending.Go(func() {
			defer done.signal()
			if err := m.attempt(ctx, mail); err != nil {
				m.warn(ctx, "could not record the outcome of a mail", "error", err)
			}
		})
		done.wait(ctx, slowMail)
	}
}

// attempt tries to send a mail, and records how that went.
func (m *mailer) attempt(ctx context.Context, mail store.ClaimResetMailRow) error {
	err := m.send(ctx, mail)

	// A stop must not leave a sent mail to be sent again.
	record, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	q := store.New(m.site.Pool)
	switch {
	case err == nil:
		return q.MarkResetMailSent(record, mail.ID)
	case errors.Is(err, email.ErrRejected), errors.Is(err, account.ErrNotFound):
		m.warn(ctx, "a mail cannot be sent", "account_id", mail.AccountID, "error", err)
		return q.DeleteResetMail(record, mail.ID)
	}
	wait := min(firstRetry<<min(mail.Attempts-1, 10), lastRetry)
	m.warn(ctx, "a mail was not sent, and is retried for up to an hour", "account_id", mail.AccountID, "retry_in", wait, "error", err)
	return q.PostponeResetMail(record, wait.Seconds(), mail.ID)
}

func (m *mailer) send(ctx context.Context, mail store.ClaimResetMailRow) error {
	ctx, cancel := context.WithTimeout(ctx, mailTimeout)
	defer cancel()
	a, err := account.ByID(ctx, m.site.Pool, mail.AccountID)
	if err != nil {
		return err
	}
	// The address may have changed since the mail was queued.
	var subject, body, token string
	switch {
	case mail.Purpose == "verify" && a.Email != "" && !a.EmailVerified:
		token, err = account.IssueVerification(ctx, m.site.Pool, a)
		subject, body = "verify your email address", fmt.Sprintf(verifyMail, a.Username, m.site.URL, auth.VerifyPath, token)
	case mail.Purpose == "reset" && a.EmailResets:
		token, err = account.IssueReset(ctx, m.site.Pool, a.ID)
		subject, body = "reset your password", fmt.Sprintf(resetMail, a.Username, m.site.URL, token)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	return m.sender.Send(ctx, a.Email, m.site.Look.Name+": "+subject, body)
}

// warn logs a failure, unless it comes of stopping.
func (m *mailer) warn(ctx context.Context, message string, args ...any) {
	if ctx.Err() == nil {
		m.site.Log.Warn(message, args...)
	}
}
