package dashboard_test

import (
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/dashboard"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestHistory(t *testing.T) {
	ctx := t.Context()
	// In one transaction the database's clock stands still.
	tx, err := dbtest.New(t).Begin(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer tx.Rollback(ctx)
	_, err = tx.Exec(ctx, `
		SET LOCAL TIME ZONE 'Pacific/Auckland';
		INSERT INTO worlds VALUES ('new'), ('never');
		INSERT INTO nodes (name, world, host, port, capacity, expires_at) VALUES
			('a', 'new', 'h', 1, 1, 'infinity'), ('b', 'new', 'h', 1, 1, 'infinity'), ('dead', 'never', 'h', 1, 1, '-infinity');
		INSERT INTO uptime SELECT 'main', (noon AT TIME ZONE 'UTC')::date, 9 * 3600, noon, noon
		FROM (SELECT date_trunc('day', now(), 'UTC') - interval '36 hours' AS noon) t`)
	if err != nil {
		t.Fatal(err)
	}
	for range 3 {
		if err := dashboard.RecordUptime(ctx, tx); err != nil {
			t.Fatal(err)
		}
	}
	var recorded int
	if err := tx.QueryRow(ctx, "SELECT sum(up_seconds) FROM uptime WHERE world <> 'main'").Scan(&recorded); err != nil || recorded != 10 {
		t.Errorf("one slot was recorded as %d seconds (%v)", recorded, err)
	}

	worlds, err := dashboard.UptimeHistory(ctx, tx, 4)
	if err != nil || len(worlds) != 3 {
		t.Fatalf("History = %+v, %v", worlds, err)
	}
	main, never, fresh := worlds[0], worlds[1], worlds[2]
	for i, want := range []dashboard.UptimeSpan{{}, {Watched: 12 * time.Hour, Down: 3 * time.Hour}, {Watched: 24 * time.Hour, Down: 24 * time.Hour}} {
		if main.Days[i].UptimeSpan != want {
			t.Errorf("day %d = %+v, want %+v", i, main.Days[i], want)
		}
	}
	if share := main.Days[1].Share(); share != 0.75 {
		t.Errorf("share = %v", share)
	}
	if never.Watched != 0 || fresh.Down != 0 {
		t.Errorf("never = %+v, new = %+v", never.UptimeSpan, fresh.UptimeSpan)
	}
}
