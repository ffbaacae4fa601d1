package cli

import (
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// At the least that serve can work with, every connection is in regular use. So this
// fails if a part opens one that the division does not count.
func TestServeOpensAsManyConnectionsAsItIsGiven(t *testing.T) {
	t.Parallel()
	url := dbtest.URL(t)
	server := apptest.NewSite(t, "DATABASE_URL="+url+"&pool_max_conns=7&application_name=counted").Start("serve")
	apptest.NewAPI(t, server.Portal).Register("alice")
	pool, steady := dbtest.Connect(t, url), 0
	apptest.Eventually(t, "the server keeps 7 connections", func() bool {
		open, err := pool.Exec(t.Context(), "SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'counted%'")
		if steady++; err != nil || open.RowsAffected() != 7 {
			steady = 0
		}
		return steady == 10
	})
}
