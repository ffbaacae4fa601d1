package moderation

import (
	"context"
	"fmt"
	"net/netip"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// MaxSanctionSeconds is a hundred years.
	MaxSanctionSeconds = 100 * 365 * 24 * 60 * 60

	// The widest ranges that can be sanctioned. Anything wider is a slip.
	widestIPv4 = 8
	widestIPv6 = 16
)

// An Order asks for a ban or a mute, of an account or else of an address.
type Order struct {
	// Account is a username.
	Account string `json:"account"`
	// Address is an IP address or a CIDR range.
	Address string `json:"address"`
	Reason  string `json:"reason"`
	// Seconds is nil for a permanent sanction.
	Seconds *int64 `json:"seconds"`
}

// Kick disconnects a character, who may come back at once.
func (s Staff) Kick(ctx context.Context, name, reason string) (Receipt, error) {
	return s.act(ctx, account.Moderator, func(tx pgx.Tx) (deed, error) {
		c, err := directory.CharacterByName(ctx, tx, name)
		if err == nil {
			_, err = s.subject(ctx, tx, c.AccountID)
		}
		if err != nil {
			return deed{}, inField("character", err)
		}
		if reason, err = line("reason", reason, MaxReason); err != nil {
			return deed{}, err
		}
		if !c.Online {
			return deed{}, refusal.Conflict("character", c.Name+" is not online.")
		}
		id, err := store.New(tx).InsertSanction(ctx, store.InsertSanctionParams{
			Kind: string(Kick), AccountID: &c.AccountID, Reason: reason, IssuedBy: s.Username, Seconds: new(int64),
		})
		return deed{
			action: string(Kick), target: c.Name, detail: reason, accountID: c.AccountID, sanctionID: id,
			command: command.Kick{CharacterID: c.ID, Reason: reason},
		}, err
	})
}

// Impose bans or mutes, whether or not those concerned are online.
func (s Staff) Impose(ctx context.Context, kind Kind, o Order) (Receipt, error) {
	return s.act(ctx, account.Moderator, func(tx pgx.Tx) (deed, error) {
		target, recheck, err := s.aim(ctx, tx, o)
		if err != nil {
			return deed{}, err
		}
		reason, err := line("reason", o.Reason, MaxReason)
		if err != nil {
			return deed{}, err
		}
		length := "permanent"
		if o.Seconds != nil {
			if *o.Seconds < 1 || *o.Seconds > MaxSanctionSeconds {
				return deed{}, refusal.Invalid("seconds", "Give from one second to a hundred years, or no length for a permanent "+string(kind)+".")
			}
			length = spell(*o.Seconds)
		}

		row := store.InsertSanctionParams{Kind: string(kind), Reason: reason, IssuedBy: s.Username, Seconds: o.Seconds}
		if recheck.AccountID != 0 {
			row.AccountID = &recheck.AccountID
		} else {
			row.Addresses = &recheck.Range
		}
		id, err := store.New(tx).InsertSanction(ctx, row)
		return deed{
			action: string(kind), target: target, detail: fmt.Sprintf("%s (%s)", reason, length),
			accountID: recheck.AccountID, sanctionID: id, command: recheck,
		}, err
	})
}

// aim resolves whom an order is for.
func (s Staff) aim(ctx context.Context, tx pgx.Tx, o Order) (target string, recheck command.Recheck, err error) {
	name, address := strings.TrimSpace(o.Account), strings.TrimSpace(o.Address)
	switch {
	case (name == "") == (address == ""):
		return "", recheck, refusal.Invalid("account", "Give either an account or an address.")
	case address != "":
		addresses, ok := parseRange(address)
		if !ok {
			return "", recheck, refusal.Invalid("address", "Give an IP address, or a range such as 203.0.113.0/24.")
		}
		if addresses.Bits() < widestIPv4 || addresses.Addr().Is6() && addresses.Bits() < widestIPv6 {
			return "", recheck, refusal.Invalid("address",
				fmt.Sprintf("The range is too wide: the widest is /%d for IPv4 and /%d for IPv6.", widestIPv4, widestIPv6))
		}
		return addresses.String(), command.Recheck{Range: addresses}, nil
	}

	subject, err := account.ByName(ctx, tx, name)
	if err == nil {
		_, err = s.subject(ctx, tx, subject.ID)
	}
	if err == nil && subject.ID == s.ID {
		err = refusal.Forbidden("You cannot sanction yourself.")
	}
	return subject.Username, command.Recheck{AccountID: subject.ID}, inField("account", err)
}

// Lift ends a ban or a mute early.
func (s Staff) Lift(ctx context.Context, sanctionID int64) (Receipt, error) {
	return s.act(ctx, account.Moderator, func(tx pgx.Tx) (deed, error) {
		record, err := sanctionByID(ctx, tx, sanctionID)
		if err != nil {
			return deed{}, err
		}
		if record.AccountID == s.ID {
			return deed{}, refusal.Forbidden("You cannot lift a sanction on yourself.")
		}
		if record.AccountID != 0 {
			if _, err := s.subject(ctx, tx, record.AccountID); err != nil {
				return deed{}, err
			}
		}
		lifted, err := store.New(tx).LiftSanction(ctx, s.Username, sanctionID)
		if err == nil && lifted == 0 {
			err = refusal.Conflict("", "That "+string(record.Kind)+" is no longer in force.")
		}
		return deed{
			action: "lift", target: record.Target(), detail: fmt.Sprintf("%s: %s", record.Kind, record.Reason),
			accountID: record.AccountID, sanctionID: sanctionID,
			command: command.Recheck{AccountID: record.AccountID, Range: record.Address},
		}, err
	})
}

// parseRange reads a CIDR range, or an address as the range of itself alone.
func parseRange(s string) (netip.Prefix, bool) {
	if addr, err := netip.ParseAddr(s); err == nil {
		addr = *inet(addr)
		return netip.PrefixFrom(addr, addr.BitLen()), true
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

// spell writes a length of time in the largest unit that divides it.
func spell(seconds int64) string {
	n, unit := seconds, "second"
	switch {
	case seconds%86400 == 0:
		n, unit = seconds/86400, "day"
	case seconds%3600 == 0:
		n, unit = seconds/3600, "hour"
	case seconds%60 == 0:
		n, unit = seconds/60, "minute"
	}
	if n != 1 {
		unit += "s"
	}
	return fmt.Sprintf("%d %s", n, unit)
}
