package admin

import (
	"crypto/subtle"
	"net/http"
	"net/http/pprof"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// MetricsAccess says who may read /metrics, besides staff with an API token.
type MetricsAccess struct {
	// Token is for Prometheus. It works while the database is down.
	Token string
	// Exposed is set unless the port is bound to loopback. With neither field set,
	// any request is answered that has not come through a proxy.
	Exposed bool
}

func (a MetricsAccess) allows(r *http.Request) bool {
	if a.Token == "" {
		return !a.Exposed && r.Header.Get("X-Forwarded-For") == "" && r.Header.Get("Forwarded") == ""
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(token), []byte(a.Token)) == 1
}

// MountDiagnostics adds /metrics, and pprof, which takes an admin's API token. A
// process that serves no panel has these too.
func MountDiagnostics(site *frame.Site, metrics prometheus.Gatherer, access MetricsAccess) {
	page := promhttp.HandlerFor(metrics, promhttp.HandlerOpts{})
	forStaff := site.Bearer(frame.Require(rules.Viewer)(page))
	site.Root.Get("/metrics", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case access.allows(r):
			page.ServeHTTP(w, r)
		case r.Header.Get("Authorization") != "":
			forStaff.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "Set WAYSTONE_METRICS_TOKEN on the server, and send it as a bearer token.", http.StatusUnauthorized)
		}
	})

	profiles := site.Root.With(site.Bearer, frame.Require(rules.Admin))
	// Not pprof.Cmdline: a flag may hold the database's password.
	for path, handler := range map[string]http.HandlerFunc{"*": pprof.Index, "profile": pprof.Profile, "trace": pprof.Trace} {
		profiles.Get("/debug/pprof/"+path, func(w http.ResponseWriter, r *http.Request) {
			frame.Untimed(r) // pprof extends the write deadline itself
			handler(w, r)
		})
	}
}
