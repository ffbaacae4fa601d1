package moderation

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/store"
)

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
	})
	if err != nil {
		return fmt.Errorf("audit %s: %w", e.Action, err)
	}
	return nil
}

// An AuditFilter chooses audit entries. Its zero fields match everything.
type AuditFilter struct {
	LogFilter
	Actor  string
	Action string
}

// AuditLog returns entries, newest first. The filter's search looks at their
// targets and details.
func AuditLog(ctx context.Context, db store.DBTX, f AuditFilter) ([]Entry, error) {
	q := store.New(db)
	rows, err := logQueries[store.AuditLog]{
		span: func(since, until time.Time) (span, error) {
			row, err := q.AuditSpan(ctx, since, until)
			return span(row), err
		},
		newest: func(p newestParams) ([]store.AuditLog, error) { return q.NewestAudit(ctx, store.NewestAuditParams(p)) },
		search: func(p searchParams) ([]store.AuditLog, error) { return q.SearchAudit(ctx, store.SearchAuditParams(p)) },
	}.find(f.LogFilter, map[string]string{"actor": f.Actor, "action": f.Action})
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
		if row.Address != nil {
			entries[i].Address = *row.Address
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
