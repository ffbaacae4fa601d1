package admin

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/web/internal/sse"
)

// watchers are the sessions that have streams open. Once a second it checks them
// all together, for what frame.Require checks of one request. It only reads, so
// a stream cannot bring a session back that ended while it was open.
type watchers struct {
	db    store.DBTX
	roles sse.Shared[map[int64]rules.Role]

	mu   sync.Mutex
	open map[int64]int // streams by session
}

func newWatchers(db store.DBTX) *watchers {
	return &watchers{db: db, roles: sse.Shared[map[int64]rules.Role]{Interval: refresh}, open: map[int64]int{}}
}

// join counts a stream until leave is called, and returns how many its session
// now has.
func (w *watchers) join(sessionID int64) (open int, leave func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open[sessionID]++
	return w.open[sessionID], func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.open[sessionID]--; w.open[sessionID] == 0 {
			delete(w.open, sessionID)
		}
	}
}

// role returns the role that a watcher has now, which is empty if the session
// has ended, is banned, or lacks a second factor that it needs.
func (w *watchers) role(ctx context.Context, who account.Identity) (rules.Role, error) {
	roles, err := w.roles.Get("", func() (map[int64]rules.Role, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTimeout)
		defer cancel()
		return w.check(ctx)
	})
	if role, checked := roles[who.SessionID]; checked || err != nil {
		return role, err
	}
	return who.Role, nil // it joined after this second's check, by a request that had its own
}

func (w *watchers) check(ctx context.Context) (map[int64]rules.Role, error) {
	w.mu.Lock()
	sessions := slices.Collect(maps.Keys(w.open))
	w.mu.Unlock()

	identities, err := account.Identities(ctx, w.db, sessions)
	if err != nil {
		return nil, err
	}
	accounts := make([]int64, 0, len(identities))
	for _, who := range identities {
		accounts = append(accounts, who.ID)
	}
	banned, err := moderation.BannedAmong(ctx, w.db, accounts)
	if err != nil {
		return nil, err
	}
	settings, err := moderation.ReadSettings(ctx, w.db)
	if err != nil {
		return nil, err
	}

	roles := make(map[int64]rules.Role, len(sessions))
	for _, session := range sessions {
		who := identities[session]
		if slices.Contains(banned, who.ID) || settings.StaffNeedTOTP && !who.TOTP {
			who.Role = ""
		}
		roles[session] = who.Role
	}
	return roles, nil
}
