package refusal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A RateLimit allows each subject Count events in the Window that begins with the
// first of them. The counters are in PostgreSQL, so every web process shares
// them and a restart forgets none.
type RateLimit struct {
	Name   string
	Count  int32
	Window time.Duration
	// Message is the refusal's first sentence. The wait follows it.
	Message string
}

// Take counts an event, and refuses it if it is over the limit.
func (l RateLimit) Take(ctx context.Context, db store.DBTX, subject any) error {
	row, err := store.New(db).CountThrottle(ctx, l.key(subject), l.Window.Seconds())
	if err != nil {
		return fmt.Errorf("count against the %s limit: %w", l.Name, err)
	}
	if row.Count > l.Count {
		return l.refuse(row.SecondsLeft)
	}
	return nil
}

// Add counts an event that has already happened.
func (l RateLimit) Add(ctx context.Context, db store.DBTX, subject any) error {
	err := l.Take(ctx, db, subject)
	if _, over := As(err); over {
		return nil
	}
	return err
}

// Check refuses if one more event would be over the limit. It counts nothing.
func (l RateLimit) Check(ctx context.Context, db store.DBTX, subject any) error {
	row, err := store.New(db).GetThrottle(ctx, l.key(subject))
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return fmt.Errorf("read the %s limit: %w", l.Name, err)
	}
	if row.Count >= l.Count {
		return l.refuse(row.SecondsLeft)
	}
	return nil
}

// Clear forgets a subject's events, and those of any subject "subject@...".
func (l RateLimit) Clear(ctx context.Context, db store.DBTX, subject any) error {
	if err := store.New(db).ClearThrottle(ctx, l.key(subject)); err != nil {
		return fmt.Errorf("clear the %s limit: %w", l.Name, err)
	}
	return nil
}

func (l RateLimit) key(subject any) string {
	if addr, ok := subject.(netip.Addr); ok {
		subject = clientip.Network(addr)
	}
	return fmt.Sprint(l.Name, ":", subject)
}

func (l RateLimit) refuse(seconds float64) error {
	wait := "a minute"
	if seconds > 60 {
		wait = fmt.Sprintf("%.0f minutes", math.Ceil(seconds/60))
	}
	return TooMany(l.Message+" Try again in "+wait+".", time.Duration(math.Ceil(seconds))*time.Second)
}

// SweepRateLimits deletes the counters whose windows have ended.
func SweepRateLimits(ctx context.Context, db store.DBTX) error {
	if err := store.New(db).SweepThrottles(ctx); err != nil {
		return fmt.Errorf("sweep rate limits: %w", err)
	}
	return nil
}
