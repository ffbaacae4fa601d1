//go:build linux

package cli

import (
	"net/netip"
	"testing"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestAccountCreateAndRecover(t *testing.T) {
	t.Parallel()
	url := dbtest.URL(t)
	site, pool := apptest.NewSite(t, "DATABASE_URL="+url), dbtest.Connect(t, url)
	logIn := func(password string) account.Account {
		t.Helper()
		a, err := account.Authenticate(t.Context(), pool, "boss", password, account.Origin{Address: netip.IPv6Loopback()})
		if err != nil {
			t.Fatalf("log in with %q: %v", password, err)
		}
		return a
	}

	site.MustRun(" spaces count \r\n", "account", "create", "Boss", "--role", "admin", "--password-stdin")
	if a := logIn(" spaces count "); a.Role != rules.Admin {
		t.Errorf("created %+v", a)
	}
	refused(t, site.Run("long enough", "account", "create", "BOSS", "--password-stdin"), 1, "taken")
	refused(t, site.Run("short\n", "account", "create", "x", "--password-stdin"), 1, "3 to 24", "at least 8")

	if _, err := pool.Exec(t.Context(), `INSERT INTO authenticators SELECT id, 'AAAA', true FROM accounts`); err != nil {
		t.Fatal(err)
	}
	refused(t, apptest.NewPrivateSite(t).Run("a new password\n", "account", "recover", "boss", "--password-stdin"), 1, "no database in")
	site.MustRun("a new password\n", "account", "recover", "boss", "--password-stdin")
	if logIn("a new password").TOTP {
		t.Error("the second factor is still on")
	}
	var actions string
	pool.QueryRow(t.Context(), `SELECT string_agg(action, ' ' ORDER BY id) FROM audit_log`).Scan(&actions)
	if actions != "account.create account.recover" {
		t.Errorf("audited: %s", actions)
	}

	refused(t, site.Run("caf\xe9 au lait\n", "account", "recover", "boss", "--password-stdin"), 1, "UTF-8")
	refused(t, site.Run("a password\nand a note\n", "account", "recover", "boss", "--password-stdin"), 1, "one line")
	for piped, password := range map[string]string{
		"\ufeffafter a mark\r\n": "after a mark",
		"\xff\xfei\x00n\x00 \x00U\x00T\x00F\x00-\x001\x006\x00\r\x00\n\x00": "in UTF-16",
	} {
		site.MustRun(piped, "account", "recover", "boss", "--password-stdin")
		logIn(password)
	}
}
