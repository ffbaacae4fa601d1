package dbtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"testing"

	"github.com/waystone-mmo/waystone/internal/postgres"
)

// AsOwner gives an empty database to a new user of the same name, as a rented one is:
// no superuser, and with a limit on connections. It returns that user's URL.
func AsOwner(t testing.TB, emptyURL string, connections int) string {
	t.Helper()
	u, err := url.Parse(emptyURL)
	if err != nil {
		t.Fatal(err)
	}
	name, password, pool := u.Path[1:], rand.Text(), Connect(t, emptyURL)
	ctx := postgres.WithoutTimeout(context.Background())
	_, err = pool.Exec(ctx, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s' CONNECTION LIMIT %d; ALTER DATABASE %[1]s OWNER TO %[1]s", name, password, connections))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := pool.Exec(ctx, fmt.Sprintf("REASSIGN OWNED BY %s TO CURRENT_USER; DROP ROLE %[1]s", name)); err != nil {
			t.Errorf("drop the test user: %v", err)
		}
	})
	u.User = url.UserPassword(name, password)
	return u.String()
}
