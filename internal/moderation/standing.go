package moderation

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Kind is a kind of sanction.
type Kind string

// The kinds of sanction.
const (
	Kick Kind = "kick"
	Mute Kind = "mute"
	Ban  Kind = "ban"
)

// A Sanction is a ban or a mute in force, as the player is told of it.
type Sanction struct {
	Kind   Kind
	Reason string
	// Until is zero for a permanent sanction.
	Until time.Time
}

// Message tells the player of the sanction, with its reason and its end.
func (s *Sanction) Message() string {
	state, end := "banned", "permanently"
	if s.Kind == Mute {
		state = "muted"
	}
	if !s.Until.IsZero() {
		end = "until " + s.Until.UTC().Format("2006-01-02 15:04:05 UTC")
	}
	return fmt.Sprintf("You are %s %s: %s", state, end, s.Reason)
}

// A Standing holds the longest ban and the longest mute in force, or nil.
type Standing struct {
	Ban, Mute *Sanction
}

// StandingOf returns what binds an account that comes from addr. Either may be
// left zero. Ends are judged by the database's clock, so that every process
// agrees. Sanctions on address ranges do not bind staff.
func StandingOf(ctx context.Context, db store.DBTX, accountID int64, addr netip.Addr) (Standing, error) {
	rows, err := store.New(db).SanctionsInForce(ctx, accountID, inet(addr))
	if err != nil {
		return Standing{}, fmt.Errorf("read sanctions of account %d: %w", accountID, err)
	}
	var standing Standing
	for _, row := range rows {
		sanction := &Sanction{Kind: Kind(row.Kind), Reason: row.Reason}
		if row.EndsAt != nil {
			sanction.Until = *row.EndsAt
		}
		switch sanction.Kind {
		case Ban:
			standing.Ban = sanction
		case Mute:
			standing.Mute = sanction
		case Kick:
		}
	}
	return standing, nil
}

// BannedAmong returns those of the accounts that are banned, in one query.
func BannedAmong(ctx context.Context, db store.DBTX, accountIDs []int64) ([]int64, error) {
	banned, err := store.New(db).BannedAmong(ctx, accountIDs)
	if err != nil {
		return nil, fmt.Errorf("read bans: %w", err)
	}
	return banned, nil
}

// inet returns addr as PostgreSQL should see it: an IPv4 client of an IPv6
// socket must match IPv4 ranges.
func inet(addr netip.Addr) *netip.Addr {
	if !addr.IsValid() {
		return nil
	}
	return new(clientip.Plain(addr))
}
