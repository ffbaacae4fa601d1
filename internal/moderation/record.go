package moderation

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// hiddenAddress replaces a sanction's address for a reader who may not see it.
const hiddenAddress = "an address"

// A Record is a sanction as staff see it, past or present.
type Record struct {
	ID   int64 `json:"id,string"`
	Kind Kind  `json:"kind"`
	// A sanction has either an account or an address range.
	AccountID int64        `json:"account_id,string,omitempty"`
	Account   string       `json:"account,omitempty"`
	Address   netip.Prefix `json:"address,omitzero"`
	Reason    string       `json:"reason"`
	IssuedBy  string       `json:"issued_by"`
	CreatedAt time.Time    `json:"created_at"`
	// EndsAt is nil for a permanent sanction.
	EndsAt   *time.Time `json:"ends_at,omitempty"`
	LiftedAt *time.Time `json:"lifted_at,omitempty"`
	LiftedBy string     `json:"lifted_by,omitempty"`
	InForce  bool       `json:"in_force"`
}

// Target names whom the sanction is on.
func (r Record) Target() string {
	if r.AccountID != 0 {
		return r.Account
	}
	if !r.Address.IsValid() {
		return hiddenAddress
	}
	return r.Address.String()
}

// A SanctionFilter chooses sanctions. Its search is a whole username, or an
// address or a range, which finds the sanctions that overlap it.
type SanctionFilter struct {
	lookup.Query
	// AccountID, unless 0, chooses one account's, and the search is then any part
	// of a reason.
	AccountID int64
	InForce   bool
}

// Sanctions lists sanctions, newest first.
func Sanctions(ctx context.Context, db store.DBTX, f SanctionFilter) ([]Record, error) {
	on := store.SanctionsOnParams{AccountID: f.AccountID, InForce: f.InForce, Before: f.Before(), RowLimit: f.Limit}
	if search := text.Clean(f.Search); f.AccountID != 0 {
		on.Reason = search
	} else if search != "" {
		if addresses, ok := ParseRange(search); ok {
			if !f.Reader.AtLeast(lookup.PersonalDataRole) {
				return nil, lookup.ErrPersonal
			}
			on.Addresses = &addresses
		} else if subject, err := account.ByName(ctx, db, search); err == nil {
			on.AccountID = subject.ID
		} else if errors.Is(err, account.ErrNotFound) {
			return nil, nil
		} else {
			return nil, err
		}
	}

	var (
		q   = store.New(db)
		ids []int64
		err error
	)
	switch {
	case on.AccountID != 0 || on.Addresses != nil:
		ids, err = q.SanctionsOn(ctx, on)
	case f.InForce:
		ids, err = q.NewestSanctionsInForce(ctx, f.Before(), f.Limit)
	default:
		ids, err = q.NewestSanctions(ctx, f.Before(), f.Limit)
	}
	if err != nil {
		return nil, fmt.Errorf("search sanctions: %w", err)
	}
	return describeSanctions(ctx, q, ids, f.Reader)
}

// SanctionByID returns one sanction, or a refusal if there is none.
func SanctionByID(ctx context.Context, db store.DBTX, id int64) (Record, error) {
	records, err := describeSanctions(ctx, store.New(db), []int64{id}, lookup.PersonalDataRole)
	if err != nil {
		return Record{}, err
	} else if len(records) == 0 {
		return Record{}, refusal.NotFound("There is no such sanction.")
	}
	return records[0], nil
}

func describeSanctions(ctx context.Context, q *store.Queries, ids []int64, reader rules.Role) ([]Record, error) {
	rows, err := q.DescribeSanctions(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("read sanctions: %w", err)
	}
	records := make([]Record, len(rows))
	for i, row := range rows {
		s := row.Sanction
		records[i] = Record{
			ID: s.ID, Kind: Kind(s.Kind), Account: row.Username, Reason: s.Reason, IssuedBy: s.IssuedBy,
			CreatedAt: s.CreatedAt, EndsAt: s.EndsAt, LiftedAt: s.LiftedAt, LiftedBy: s.LiftedBy, InForce: row.InForce,
		}
		if s.AccountID != nil {
			records[i].AccountID = *s.AccountID
		} else if reader.AtLeast(lookup.PersonalDataRole) {
			records[i].Address = *s.Addresses
		}
	}
	return records, nil
}

// ParseRange reads a CIDR range, or an address as the range of its household: see
// [clientip.Network].
func ParseRange(s string) (netip.Prefix, bool) {
	if addr, err := netip.ParseAddr(s); err == nil {
		return clientip.Network(addr), true
	}
	prefix, err := netip.ParsePrefix(s)
	if err != nil {
		return netip.Prefix{}, false
	}
	if addr := prefix.Addr(); addr.Is4In6() {
		prefix = netip.PrefixFrom(addr.Unmap(), prefix.Bits()-96)
	}
	return prefix.Masked(), prefix.IsValid()
}
