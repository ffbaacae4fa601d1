package frame

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"runtime/debug"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/clientip"
)

const (
	// maxBody is the most that a request's body may hold, in bytes.
	maxBody = 64 << 10
	// requestTimeout is how long a handler may take, unless it calls [Untimed].
	requestTimeout = 20 * time.Second
)

// Nothing inline and nothing from elsewhere. Images may be data, for Pico's icons.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"font-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// begin is the first middleware of every request.
func (s *Site) begin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancelCause(r.Context())
		defer cancel(nil)
		timer := time.AfterFunc(requestTimeout, func() { cancel(context.DeadlineExceeded) })
		defer timer.Stop()

		v := &visit{site: s, api: s.headless() || strings.HasPrefix(r.URL.Path, "/api/"), untime: timer.Stop}
		v.address, v.secure = clientip.FromRequest(r, s.TrustedProxies)
		r = r.WithContext(context.WithValue(ctx, visitKey{}, v))
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		setSecurityHeaders(w.Header(), r)

		defer func() {
			if cause := recover(); cause != nil {
				if err, ok := cause.(error); ok && errors.Is(err, http.ErrAbortHandler) {
					panic(cause)
				}
				Fail(w, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		if r.ContentLength > maxBody {
			Fail(w, r, errTooLarge)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func setSecurityHeaders(h http.Header, r *http.Request) {
	h.Set("Content-Security-Policy", contentSecurityPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	// HSTS binds every port of a host, so it is sent only when we run the TLS,
	// which is then on both of ours, and never for a developer's machine.
	if r.TLS != nil && r.TLS.ServerName != "" && r.TLS.ServerName != "localhost" {
		h.Set("Strict-Transport-Security", "max-age=15552000")
	}
}

// Address returns the client's address, as the trusted proxies saw it.
func Address(r *http.Request) netip.Addr { return visitOf(r).address }

// Origin returns where a request comes from, for a login.
func Origin(r *http.Request) account.Origin {
	v := visitOf(r)
	through, _ := r.Context().Value(viaKey{}).(via)
	return account.Origin{Port: v.site.Port, Address: v.address, UserAgent: r.UserAgent(), Provider: through.provider, Proved: through.proved}
}

// Untimed lets a request's context outlive the usual 20 s, for a stream or a long
// download. The handler must then set its own write deadlines.
func Untimed(r *http.Request) { visitOf(r).untime() }
