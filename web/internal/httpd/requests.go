package httpd

import (
	"context"
	"io"
	"net"
	"net/http"
)

type connKey struct{}

// rememberConn is an [http.Server.ConnContext], for [connections.guard].
func rememberConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// guard applies the caps to requests too, since HTTP/2 has many on one connection,
// and counts a connection as waiting for as long as a body is still to come.
func (cs *connections) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := cs.beginRequest(r)
		if c == nil {
			w.Header().Set("Retry-After", "5")
			http.Error(w, "Too many requests are open. Try again in a moment.", http.StatusServiceUnavailable)
			return
		}
		defer cs.endRequest(r, c)
		if r.ContentLength != 0 {
			// A copy, because the server looks at the original's body after the handler.
			r = r.WithContext(r.Context())
			r.Body = watchedBody{ReadCloser: r.Body, arrived: func() {
				cs.mu.Lock()
				defer cs.mu.Unlock()
				cs.stopWaiting(c)
			}}
		}
		next.ServeHTTP(w, r)
	})
}

// beginRequest returns r's connection, or nil if r is not to be served.
func (cs *connections) beginRequest(r *http.Request) *connection {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.open[r.Context().Value(connKey{}).(net.Conn)]
	if c == nil {
		return nil
	}
	if r.ProtoMajor > 1 {
		if cs.streams.total >= cs.limits.Connections || (cs.streams.of[c.client] >= cs.limits.PerClient && !c.trusted) {
			return nil
		}
		cs.streams.add(c.client, 1)
	}
	if r.ContentLength != 0 && c.waiting == nil {
		c.waiting = cs.waiting.PushBack(c)
	}
	return c
}

func (cs *connections) endRequest(r *http.Request, c *connection) {
	if r.ProtoMajor > 1 {
		cs.mu.Lock()
		defer cs.mu.Unlock()
		cs.streams.add(c.client, -1)
	}
}

type watchedBody struct {
	io.ReadCloser
	arrived func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF {
		b.arrived()
	}
	return n, err
}
