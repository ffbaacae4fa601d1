package action_test

import (
	"net/netip"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/web/admin/action"
)

var office = netip.MustParseAddr("198.51.100.7")

// A fixture is a database with an account of each role. Each has a character
// of its own name.
type fixture struct {
	*testing.T
	pool                       *pgxpool.Pool
	admin, mod, viewer, player action.Staff
	characters                 map[string]int64
}

func setUp(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{T: t, pool: dbtest.New(t), characters: map[string]int64{}}
	f.admin = f.add("Ada", rules.Admin)
	f.mod = f.add("Mona", rules.Moderator)
	f.viewer = f.add("Vera", rules.Viewer)
	f.player = f.add("Pete", rules.Player)
	return f
}

func (f *fixture) add(name string, role rules.Role) action.Staff {
	f.Helper()
	a := must(account.Create(f.Context(), f.pool, account.New{Username: name, NoPassword: true, Role: role}))
	f.characters[name] = must(character.Create(f.Context(), f.pool, character.New{AccountID: a.ID, Name: name})).ID
	return action.Staff{Env: action.Env{Pool: f.pool, Content: content}, Account: a, Address: office}
}

func (f *fixture) exec(sql string, args ...any) {
	f.Helper()
	if _, err := f.pool.Exec(f.Context(), sql, args...); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) count(table string) (n int) {
	f.Helper()
	if err := f.pool.QueryRow(f.Context(), "SELECT count(*) FROM "+table).Scan(&n); err != nil {
		f.Fatal(err)
	}
	return n
}

func (f *fixture) standing(who action.Staff, from string) moderation.Standing {
	addr, _ := netip.ParseAddr(from)
	return must(moderation.StandingOf(f.Context(), f.pool, who.ID, addr))
}

func (f *fixture) refused(what string, kind refusal.Kind, field string, err error) {
	f.Helper()
	if no, ok := refusal.As(err); !ok || no.Kind != kind || no.Field != field {
		f.Errorf("%s: got %#v, want a refusal of kind %d in field %q", what, err, kind, field)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }
