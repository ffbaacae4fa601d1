package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// readyTimeout is short, so that a hung database gives "not ready" and not silence.
const readyTimeout = 2 * time.Second

// mountProbes adds /healthz and /readyz, which need no session and so no database
// to say that it is away.
func mountProbes(site *frame.Site, cfg Config) {
	site.Root.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	site.Root.Get("/readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := ready(r.Context(), cfg); err != nil {
			http.Error(w, "not ready: "+err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ready")
	})
}

func ready(ctx context.Context, cfg Config) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	if cfg.Pool.Ping(ctx) != nil {
		// The error itself would tell the world the database's address.
		return errors.New("the database is not answering")
	}
	if cfg.Ready == nil {
		return nil
	}
	return cfg.Ready(ctx)
}
