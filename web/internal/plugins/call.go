package plugins

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// keyHeader is how a program marks a call that it may send again.
const keyHeader = "Idempotency-Key"

func (rs *Routes) call(route *gameinfo.Route) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, err := frame.ReadBody(r)
		if err != nil {
			return err
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		v, err := rs.visit(r, route)
		if err != nil {
			return err
		}
		v.Request.Body = io.NopCloser(bytes.NewReader(body))
		v.Decode = func(into any) error {
			if readsQuery(route) {
				return frame.DecodeForm(r.URL.Query(), into)
			}
			return frame.Decode(r, into)
		}

		var reply any
		if route.Changes() {
			reply, err = rs.change(r, route, v, callKey(r, body))
		} else {
			reply, err = route.Serve(v)
		}
		switch {
		case err != nil:
			return err
		case reply == nil:
			return frame.NoContent(w)
		}
		return frame.JSON(w, route.Status, reply)
	}
}

// readsQuery reports whether a call's input is in the query, and not in the body.
func readsQuery(route *gameinfo.Route) bool {
	return route.Method == http.MethodGet || route.Method == http.MethodDelete
}

// callKey is the same for two calls only if one account sent the same request under the
// same key. It is nil without one.
func callKey(r *http.Request, body []byte) []byte {
	given := r.Header.Get(keyHeader)
	if given == "" {
		return nil
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%d %q %s %q %s", frame.Who(r).ID, given, r.Method, r.URL.RequestURI(), body))
	return key[:]
}
