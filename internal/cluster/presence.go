package cluster

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/waystone-mmo/waystone/internal/store"
)

// leaveTimeout is how long a stopping process tries to remove its row.
const leaveTimeout = time.Second

// A presence is a process's row in the database, which keeps a restore from working
// under it. The row of one that is killed expires with its lease.
type presence struct {
	id      string
	queries *store.Queries
	lease   time.Duration
}

func newPresence(db store.DBTX, lease time.Duration) presence {
	return presence{id: rand.Text(), queries: store.New(db), lease: lease}
}

// keep renews the row until ctx ends, and then removes it. Errors are dropped: the
// heartbeat and /readyz report an outage, and a row that stays behind expires.
func (p presence) keep(ctx context.Context) {
	ticker := time.NewTicker(HeartbeatInterval(p.lease))
	defer ticker.Stop()
	for ctx.Err() == nil {
		_ = p.queries.RenewProcess(ctx, p.id, p.lease.Seconds())
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
	defer cancel()
	_ = p.queries.RemoveProcess(ctx, p.id)
}
