package moderation

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/internal/store"
)

// An Entry is one line of the audit log.
type Entry struct {
	// ID and At are set by the database.
	ID int64     `json:"id"`
	At time.Time `json:"at"`
	// Actor is a username, or "console" for the command line.
	Actor   string     `json:"actor"`
	Address netip.Addr `json:"address,omitzero"`
	Action  string     `json:"action"`
	// Target names what was acted on, and AccountID is its account, if any.
	Target    string `json:"target"`
	AccountID int64  `json:"account_id,omitempty"`
	Detail    string `json:"detail"`
	CommandID int64  `json:"command_id,omitempty"`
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
