package portal

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/store"
)

const sweepInterval = 10 * time.Minute

// Run sends mail, takes up new keys and deletes what has expired, until ctx ends. The
// WebSockets that it relays end with it.
func (p *Portal) Run(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { p.signer.Follow(ctx, p.site.Log) })
	workers.Go(func() { p.relay.Run(ctx) })
	if p.webExport != nil {
		workers.Go(func() { p.webExport.Compress(ctx) })
	}
	if p.mailer != nil {
		workers.Go(func() { p.mailer.run(ctx) })
	}
	for db := p.site.Pool; ctx.Err() == nil; p.sweep.wait(ctx, sweepInterval) {
		err := errors.Join(
			account.EraseChat(ctx, db), account.Sweep(ctx, db), character.Purge(ctx, db, p.catalog.Hooks),
			account.PurgeGuests(ctx, db, p.catalog.Hooks),
			store.New(db).SweepResetMails(ctx), store.New(db).SweepOperations(ctx),
		)
		if err != nil && ctx.Err() == nil {
			p.site.Log.Error("background job of the portal failed", "error", err)
		}
	}
}

// A wakeup ends a goroutine's wait early. A signal that comes first is kept.
type wakeup chan struct{}

func newWakeup() wakeup { return make(wakeup, 1) }

func (w wakeup) signal() {
	select {
	case w <- struct{}{}:
	default:
	}
}

func (w wakeup) wait(ctx context.Context, longest time.Duration) {
	select {
	case <-w:
	case <-ctx.Done():
	case <-time.After(longest):
	}
}
