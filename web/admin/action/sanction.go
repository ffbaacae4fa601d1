package action

import (
	"context"
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"

	"github.com/a-h/templ"
)

const (
	// maxSanctionSeconds is a hundred years.
	maxSanctionSeconds = 100 * 365 * 24 * 60 * 60

	// The widest ranges that can be sanctioned. Anything wider is a typing mistake.
	widestIPv4 = 8
	widestIPv6 = 16
)

// An Order asks for a ban or a mute, of an account or else of an address.
type Order struct {
	// Account is a username.
	Account string
	// Address is an IP address or a CIDR range.
	Address string
	Reason  string
	// Seconds is nil for a permanent sanction.
	Seconds *int64 `json:"seconds"`
}

// Ban and Mute hold whether or not those concerned are online.
var (
	Ban  = defineSanction(moderation.Ban)
	Mute = defineSanction(moderation.Mute)
)

func defineSanction(kind moderation.Kind) Action[Order] {
	name := string(kind)
	return define(Action[Order]{
		Name: name, Role: rules.Moderator,
		API: "POST /" + name + "s", Form: "/" + name, FormID: name,
		Dialog: func(sent *views.Form) templ.Component { return view.SanctionDialog(kind, sent) },
		Do:     func(ctx context.Context, tx *Tx, o Order) (Result, error) { return impose(ctx, tx, kind, o) },
	})
}

func impose(ctx context.Context, tx *Tx, kind moderation.Kind, o Order) (Result, error) {
	recheck, err := sanctionTarget(ctx, tx, o)
	if err != nil {
		return Result{}, err
	}
	reason, err := cleanLine("reason", o.Reason, MaxReason)
	if err != nil {
		return Result{}, err
	}
	length := "permanent"
	if o.Seconds != nil {
		if *o.Seconds < 1 || *o.Seconds > maxSanctionSeconds {
			return Result{}, refusal.Invalid("seconds", "Give from one second to a hundred years, or no length for a permanent "+string(kind)+".")
		}
		length = formatSeconds(*o.Seconds)
	}

	row := store.InsertSanctionParams{Kind: string(kind), Reason: reason, IssuedBy: tx.Staff.Username, Seconds: o.Seconds}
	if recheck.AccountID != 0 {
		row.AccountID = &recheck.AccountID
	} else {
		row.Addresses = &recheck.Range
	}
	recheck.Summary = "The " + string(kind) + " is in force."
	id, err := store.New(tx).InsertSanction(ctx, row)
	return Result{Detail: fmt.Sprintf("%s (%s)", reason, length), SanctionID: id, Command: recheck}, err
}

// sanctionTarget finds the account or the range that an order is for.
func sanctionTarget(ctx context.Context, tx *Tx, o Order) (recheck command.Recheck, err error) {
	name, address := strings.TrimSpace(o.Account), strings.TrimSpace(o.Address)
	switch {
	case (name == "") == (address == ""):
		return recheck, refusal.Invalid("account", "Give either an account or an address.")
	case address != "":
		addresses, ok := moderation.ParseRange(address)
		if !ok {
			return recheck, refusal.Invalid("address", "Give an IP address, or a range such as 203.0.113.0/24.")
		}
		if addresses.Bits() < widestIPv4 || addresses.Addr().Is6() && addresses.Bits() < widestIPv6 {
			return recheck, refusal.Invalid("address",
				fmt.Sprintf("The range is too wide: the widest is /%d for IPv4 and /%d for IPv6.", widestIPv4, widestIPv6))
		}
		tx.entry.Target = addresses.String()
		return command.Recheck{Range: addresses}, nil
	}

	a, err := account.ByName(ctx, tx, name)
	if err == nil {
		_, err = tx.targetAccount(ctx, a.ID)
	}
	if err == nil && a.ID == tx.Staff.ID {
		err = refusal.Forbidden("You cannot sanction yourself.")
	}
	return command.Recheck{AccountID: a.ID}, inField("account", err)
}
