package lookup

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// An Account is an account with its present state.
type Account struct {
	account.Account
	Online bool `json:"online"`
	Banned bool `json:"banned"`
	Muted  bool `json:"muted"`
}

// Accounts lists accounts, newest first. A search is the start of a username,
// the start of an email address if it has an @, or an IP address that accounts
// have logged in from. An IPv6 address stands for its /64.
func Accounts(ctx context.Context, db store.DBTX, query Query) ([]Account, error) {
	var (
		q      = store.New(db)
		search = text.Clean(query.Search)
		ids    []int64
	)
	addr, err := netip.ParseAddr(search)
	switch {
	case (err == nil || strings.Contains(search, "@")) && !query.Reader.AtLeast(PersonalDataRole):
		return nil, ErrPersonal
	case err == nil:
		ids, err = q.AccountsByAddress(ctx, store.AccountsByAddressParams{
			Network: clientip.Network(addr), After: query.After, RowLimit: query.Limit,
		})
	case search == "":
		ids, err = q.NewestAccounts(ctx, query.Before(), query.Limit)
	case strings.Contains(search, "@"):
		ids, err = q.AccountsByEmailPrefix(ctx, store.AccountsByEmailPrefixParams{Prefix: search, After: query.After, RowLimit: query.Limit})
	default:
		return typedOnly(query, func(query Query) ([]Account, error) {
			ids, err := q.AccountsByName(ctx, store.AccountsByNameParams{Prefix: text.Key(search), After: query.After, RowLimit: query.Limit})
			if err != nil {
				return nil, fmt.Errorf("search accounts by name: %w", err)
			}
			return describeAccounts(ctx, q, ids, query.Reader)
		})
	}
	if err != nil {
		return nil, fmt.Errorf("search accounts: %w", err)
	}
	return describeAccounts(ctx, q, ids, query.Reader)
}

// Staff lists by name the accounts with a role. A search is the start of a name.
func Staff(ctx context.Context, db store.DBTX, query Query) ([]Account, error) {
	q := store.New(db)
	return typedOnly(query, func(query Query) ([]Account, error) {
		ids, err := q.StaffByName(ctx, store.StaffByNameParams{Prefix: text.Key(query.Search), After: query.After, RowLimit: query.Limit})
		if err != nil {
			return nil, fmt.Errorf("search staff: %w", err)
		}
		return describeAccounts(ctx, q, ids, query.Reader)
	})
}

// AccountByID returns one account, or [account.ErrNotFound].
func AccountByID(ctx context.Context, db store.DBTX, id int64, reader rules.Role) (Account, error) {
	accounts, err := describeAccounts(ctx, store.New(db), []int64{id}, reader)
	if err != nil {
		return Account{}, err
	} else if len(accounts) == 0 {
		return Account{}, account.ErrNotFound
	}
	return accounts[0], nil
}

func describeAccounts(ctx context.Context, q *store.Queries, ids []int64, reader rules.Role) ([]Account, error) {
	rows, err := q.DescribeAccounts(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("read accounts: %w", err)
	}
	accounts := make([]Account, len(rows))
	for i, row := range rows {
		if !reader.AtLeast(PersonalDataRole) {
			row.AccountDetail.Email = ""
		}
		accounts[i] = Account{
			Account: account.FromRow(row.AccountDetail),
			Online:  row.Online,
			Banned:  slices.Contains(row.Sanctions, "ban"),
			Muted:   slices.Contains(row.Sanctions, "mute"),
		}
	}
	return accounts, nil
}

// A Login is one attempt to log in to an account.
type Login struct {
	ID       int64      `json:"id,string"`
	At       time.Time  `json:"at"`
	Address  netip.Addr `json:"address"`
	Port     string     `json:"port"`
	OK       bool       `json:"ok"`
	Provider string     `json:"provider"`
}

// Logins lists an account's logins, newest first. A search is the start of an
// address.
func Logins(ctx context.Context, db store.DBTX, accountID int64, query Query) ([]Login, error) {
	rows, err := store.New(db).LoginsOfAccount(ctx, store.LoginsOfAccountParams{
		AccountID: accountID, Search: text.Clean(query.Search), Before: query.Before(), RowLimit: query.Limit,
	})
	if err != nil {
		return nil, fmt.Errorf("read the logins of account %d: %w", accountID, err)
	}
	logins := make([]Login, len(rows))
	for i, row := range rows {
		logins[i] = Login{ID: row.ID, At: row.At, Address: row.Address, Port: row.Port, OK: row.Ok, Provider: cmp.Or(row.Provider, account.PasswordProvider)}
	}
	return logins, nil
}
