package admin

import (
	"net/http"
	"net/http/pprof"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// MountDiagnostics adds /metrics, which is open so that Prometheus needs no
// account, and pprof, which takes an admin's API token. A process that serves no
// panel has these too.
func MountDiagnostics(site *frame.Site, metrics prometheus.Gatherer) {
	site.Root.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))

	profiles := site.Root.With(site.Bearer, frame.Require(account.Admin))
	// Not pprof.Cmdline: a flag may hold the database's password.
	for path, handler := range map[string]http.HandlerFunc{"*": pprof.Index, "profile": pprof.Profile, "trace": pprof.Trace} {
		profiles.Get("/debug/pprof/"+path, func(w http.ResponseWriter, r *http.Request) {
			frame.Untimed(r) // pprof extends the write deadline itself
			handler(w, r)
		})
	}
}
