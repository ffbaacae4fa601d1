package plugins

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"time"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

const (
	// maxDetail bounds the target and the detail of an audit entry, in characters.
	maxDetail = 500
	// auditTimeout bounds the writing of an entry after its change.
	auditTimeout = 5 * time.Second
)

// changes bounds what one account, or one visitor's address, asks of all plugins together.
var changes = refusal.RateLimit{Name: "plugins", Count: 600, Window: time.Minute, Message: "You are sending too many requests."}

// change runs the handler of a route that may change something. key is nil unless the
// sender may repeat the request.
func (rs *Routes) change(r *http.Request, route *gameinfo.Route, v *gameinfo.Visit, key []byte) (any, error) {
	if key == nil {
		key = make([]byte, sha256.Size)
		_, _ = rand.Read(key) // never fails
	}
	v.Key = hex.EncodeToString(key)
	if rs.admin {
		return rs.audited(r, route, v, key)
	}
	var sender any = v.Account.ID
	if v.Account.ID == 0 {
		sender = v.Address
	}
	if err := changes.Take(r.Context(), rs.site.Pool, sender); err != nil {
		return nil, err
	}
	return route.Serve(v)
}

// audited runs a change by staff once for its key, and sees that the audit log has it.
func (rs *Routes) audited(r *http.Request, route *gameinfo.Route, v *gameinfo.Visit, key []byte) (any, error) {
	entry := moderation.Entry{
		Actor: v.Account.Username, Address: v.Address, Action: route.Action, IdempotencyKey: key,
		Target: cmp.Or(v.Character.Name, v.Target.Username, clip(r.URL.Path)), AccountID: v.Target.ID,
	}
	v.Audit = func(tx store.DBTX, target, detail string) error {
		own := entry
		own.Target, own.Detail = cmp.Or(clip(target), entry.Target), clip(detail)
		return moderation.Audit(r.Context(), tx, own)
	}
	decode := v.Decode
	v.Decode = func(into any) error {
		err := decode(into)
		if input, _ := json.Marshal(into); string(input) != "{}" { // without it, the entry still says who did what
			entry.Detail = clip(string(input))
		}
		return err
	}
	repeat := func() (any, error) {
		if route.Out != nil {
			return nil, refusal.Conflict("", "That call has been carried out already.")
		}
		v.Notice = "That form was sent twice, and carried out once."
		return nil, nil //nolint:nilnil // The route has no reply.
	}

	if _, done, err := moderation.Audited(r.Context(), rs.site.Pool, key); err != nil {
		return nil, err
	} else if done {
		return repeat()
	}
	reply, failed := route.Serve(v)

	// What has been changed must be recorded even if the sender has hung up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), auditTimeout)
	defer cancel()
	_, done, err := moderation.Audited(ctx, rs.site.Pool, key)
	switch {
	case failed != nil && done: // the other request of a double click came first
		return repeat()
	case failed != nil:
		return nil, failed
	case err == nil && !done:
		err = moderation.Audit(ctx, rs.site.Pool, entry)
	}
	if err != nil { // an error would invite sending it again
		rs.site.Log.Error("a change by staff may be missing from the audit log", "action", entry.Action, "actor", entry.Actor, "target", entry.Target, "error", err)
	}
	v.Notice = cmp.Or(v.Notice, "Done.")
	return reply, nil
}

func clip(s string) string {
	line := []rune(text.Clean(s))
	return string(line[:min(len(line), maxDetail)])
}
