package moderation

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// ReadWhispers is the audit log's name for a look at whispers.
const ReadWhispers = "chat.whispers"

// GameCommand is its name for a staff command that was typed in the game.
const GameCommand = "game.command"

// Actions lists the audit log's names for what is done outside the admin panel's forms.
var Actions = []string{"account.create", "account.delete", "account.recover", ReadWhispers, GameCommand, ViewReplay}

// An Entry is one line of the audit log.
type Entry struct {
	// ID and At are set by the database.
	ID int64     `json:"id,string"`
	At time.Time `json:"at"`
	// Actor is a username, or [account.Console] for the command line.
	Actor   string     `json:"actor"`
	Address netip.Addr `json:"address,omitzero"`
	Action  string     `json:"action"`
	// Target names what was acted on, and AccountID is its account, if any.
	Target    string `json:"target"`
	AccountID int64  `json:"account_id,string,omitempty"`
	Detail    string `json:"detail"`
	CommandID int64  `json:"command_id,string,omitempty"`
	// Status and Result are the command's outcome, for as long as that is kept.
	Status command.Status `json:"status,omitempty"`
	Result string         `json:"result,omitempty"`
	// IdempotencyKey, unless nil, keeps a second entry with the same key from being written.
	IdempotencyKey []byte `json:"-"`
}

// Audit appends e to the audit log. Pass the transaction that makes the
// change, so that neither is stored without the other.
func Audit(ctx context.Context, tx store.DBTX, e Entry) error {
	err := store.New(tx).AppendAudit(ctx, store.AppendAuditParams{
		Actor:     e.Actor,
		Address:   inet(e.Address),
		Action:    e.Action,
		Target:    e.Target,
		AccountID: e.AccountID,
		Detail:    e.Detail,
		CommandID: e.CommandID,

		IdempotencyKey: e.IdempotencyKey,
	})
	if err != nil {
		return fmt.Errorf("audit %s: %w", e.Action, err)
	}
	return nil
}

// Audited reports whether an entry has the idempotency key, and returns its command.
func Audited(ctx context.Context, db store.DBTX, key []byte) (commandID int64, found bool, err error) {
	commandID, err = store.New(db).FindAuditByKey(ctx, key)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, false, nil
	} else if err != nil {
		return 0, false, fmt.Errorf("look for an audit entry: %w", err)
	}
	return commandID, true, nil
}

// hiddenFrom returns the actions whose detail and result a reader may not see, and
// those whose target the reader may not see if it is an address and not an account.
func hiddenFrom(reader rules.Role) (details, addresses []string) {
	switch {
	case reader.AtLeast(rules.Admin):
		return []string{}, []string{} // nil would be NULL in SQL
	case reader.AtLeast(lookup.PersonalDataRole):
		return []string{"settings"}, []string{}
	}
	return []string{"settings", "console", GameCommand, ReadWhispers}, []string{string(Ban), string(Mute), "lift"}
}

// An AuditFilter chooses audit entries. Its zero fields match everything.
type AuditFilter struct {
	LogFilter
	Actor  string
	Action string
	// Recused is what [Recused] returns for the reader. Entries of reports about it are left out.
	Recused int64
}

// AuditLog returns entries, newest first. The filter's search looks at their
// targets and details. What the filter's reader may not see is left out.
func AuditLog(ctx context.Context, db store.DBTX, f AuditFilter) ([]Entry, error) {
	q := store.New(db)
	details, addresses := hiddenFrom(f.Reader)
	rows, err := logQueries[store.AuditLog]{
		span: func(since, until time.Time) (span, error) {
			row, err := q.AuditSpan(ctx, since, until)
			return span(row), err
		},
		newest: func(p searchParams) ([]store.AuditLog, error) {
			return q.NewestAudit(ctx, store.NewestAuditParams{Before: p.Before, Oldest: p.Oldest, RowLimit: p.RowLimit, Recused: f.Recused})
		},
		search: func(p searchParams) ([]store.AuditLog, error) {
			return q.SearchAudit(ctx, store.SearchAuditParams{
				Before: p.Before, Oldest: p.Oldest, RowLimit: p.RowLimit, Words: p.Words, Tags: p.Tags, Run: p.Run,
				HiddenDetails: details, HiddenAddresses: addresses, Recused: f.Recused,
			})
		},
	}.find(ctx, q, f.LogFilter, map[string]string{"actor": f.Actor, "action": f.Action})
	if err != nil {
		return nil, fmt.Errorf("read the audit log: %w", err)
	}

	entries := make([]Entry, len(rows))
	commands := make([]int64, len(rows))
	byCommand := map[int64]*Entry{}
	for i, row := range rows {
		entries[i] = Entry{
			ID: row.ID, At: row.At, Actor: row.Actor, Action: row.Action, Target: row.Target,
			AccountID: row.AccountID, Detail: row.Detail, CommandID: row.CommandID,
		}
		if row.Address != nil && f.Reader.AtLeast(lookup.PersonalDataRole) {
			entries[i].Address = *row.Address
		}
		if row.AccountID == 0 && slices.Contains(addresses, row.Action) {
			entries[i].Target = hiddenAddress
		}
		if slices.Contains(details, row.Action) {
			entries[i].Detail = ""
			continue
		}
		commands[i], byCommand[row.CommandID] = row.CommandID, &entries[i]
	}
	outcomes, err := q.CommandOutcomes(ctx, commands)
	if err != nil {
		return nil, fmt.Errorf("read the outcomes of audited commands: %w", err)
	}
	for _, outcome := range outcomes {
		entry := byCommand[outcome.ID]
		entry.Status, entry.Result = command.Status(outcome.Status), outcome.Result
	}
	return entries, nil
}
