package server

import (
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/waystone-mmo/waystone/game"
)

// A tally counts the lines of a log that contain a phrase.
type tally struct {
	phrase string
	lines  atomic.Int64
}

func (t *tally) Write(line []byte) (int, error) {
	if strings.Contains(string(line), t.phrase) {
		t.lines.Add(1)
	}
	return len(line), nil
}

func TestARunOfFailedTransfersIsLoggedOnce(t *testing.T) {
	r := newRealm(t)
	warnings := &tally{phrase: "a transfer failed"}
	r.start(func(cfg *Config) { cfg.Log = slog.New(slog.NewTextHandler(warnings, nil)) })
	c := r.join(r.enrol(1)[0])

	for run := range int64(2) {
		must(r.pool.Exec(r.ctx, `ALTER TABLE transfers RENAME TO away`))(t)
		for range 3 {
			if got := r.ask(c, "earn", ""); got["error"] != game.ErrUnavailable.Error() {
				t.Fatalf("a transfer gives %v", got)
			}
		}
		must(r.pool.Exec(r.ctx, `ALTER TABLE away RENAME TO transfers`))(t)
		if got := r.ask(c, "earn", ""); got["error"] != "" || warnings.lines.Load() != run+1 {
			t.Errorf("after run %d of failures: %d warnings, and a transfer gives %v", run+1, warnings.lines.Load(), got)
		}
	}
}
