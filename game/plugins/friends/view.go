package friends

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/friends/internal/store"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// retryAfter is the wait after the lists could not be read, or the client was behind.
const retryAfter = 3 * time.Second

// A link is a friend, or one whom the character has asked.
type link = store.ListOwnLinksRow

// stored is what the database has for one character.
type stored struct {
	links          []link
	requests       []store.ListRequestsRow
	appearsOffline bool
}

func (v *Service) load(ctx context.Context, characterID int64) (s stored, err error) {
	queries := store.New(v.server.SQL())
	if s.links, err = queries.ListOwnLinks(ctx, characterID); err != nil {
		return s, err
	}
	if s.requests, err = queries.ListRequests(ctx, characterID); err != nil {
		return s, err
	}
	s.appearsOffline, err = v.server.AppearsOffline(ctx, nil, characterID)
	return s, err
}

// visible returns the friends whose whereabouts the character may know. To it, one who
// ignores it is always offline.
func (s stored) visible() (ids []int64) {
	for _, l := range s.links {
		if l.Accepted && !l.IgnoresUs {
			ids = append(ids, l.ID)
		}
	}
	return ids
}

func (s stored) askedBy(name string) bool {
	return slices.ContainsFunc(s.requests, func(r store.ListRequestsRow) bool { return game.SameName(r.Name, name) })
}

// A view is the component of every player: the zone's copy of their lists.
type view struct {
	stored
	known bool
	// One read runs at a time, so that an older never replaces a newer.
	reading, stale bool

	whereabouts map[int64]game.Whereabouts
	// awaited is set until a new watch has answered.
	awaited   bool
	stopWatch func()

	shown    *clientState
	retrying bool
}

func (view *view) ready() bool { return view.known && !view.awaited }

// clientState is the arguments of Friends.state.
type clientState struct {
	friends, zones, requests, asked, blocked []string
	appearsOffline                           bool
}

func (v *Service) joined(_ game.Zone, e *game.Joined) {
	// Nobody sees a character that staff edit offline, and a test may have no database.
	if e.Player.Connection().Open() && v.server.DB() != nil {
		game.Set(e.Player, view{whereabouts: map[int64]game.Whereabouts{}})
		v.read(e.Player)
	}
}

func (v *Service) noticed(p game.Player, n notice) {
	if n.Text != "" && !p.Ignores(n.From) {
		p.Tell(n.Text)
	}
	v.read(p)
}

// read brings p's view up to date.
func (v *Service) read(p game.Player) {
	view, id := game.Get[view](p), p.CharacterID()
	if view == nil || !p.Present() {
		return
	}
	if view.stale = view.reading; view.reading {
		return
	}
	view.reading = true
	game.Go(p.Zone(), func(ctx context.Context) (stored, error) { return v.load(ctx, id) }, func(s stored, err error) {
		switch view.reading = false; {
		case !p.Present():
		case err != nil:
			v.log.Debug("read a list of friends", "character", p.Name(), "error", err)
			p.Zone().After(retryAfter, func() { v.read(p) })
		default:
			watched := view.visible()
			v.announce(p, s.requests, !view.known)
			if view.stored, view.known = s, true; !slices.Equal(watched, s.visible()) {
				view.watch(p)
			}
			if view.show(p); view.stale {
				v.read(p)
			}
		}
	})
}

// announce tells p, on entering a zone, of the requests that came while they were offline.
// The saved state keeps it from doing so in every zone.
func (v *Service) announce(p game.Player, requests []store.ListRequestsRow, entering bool) {
	var ids []int64
	var names []string
	announced := v.announced.Get(p)
	for _, r := range requests {
		if ids = append(ids, r.ID); !slices.Contains(announced, r.ID) {
			names = append(names, r.Name)
		}
	}
	if entering && len(names) > 0 {
		p.Tell("Asking to be your friend: " + strings.Join(names, ", ") + ". Type /friend add NAME.")
	}
	if !slices.Equal(ids, announced) {
		p.TellError(v.announced.Set(p, ids))
	}
}

func (view *view) watch(p game.Player) {
	if view.stopWatch != nil {
		view.stopWatch()
	}
	old := view.whereabouts
	view.whereabouts, view.awaited = map[int64]game.Whereabouts{}, true
	view.stopWatch = p.Watch(view.visible(), func(changed []game.Whereabouts) {
		for _, now := range changed {
			was, seen := old[now.CharacterID]
			view.whereabouts[now.CharacterID] = now
			switch {
			case !seen || was.Online == now.Online || now.Deleted || p.Ignores(now.AccountID) || p.Behind():
			case now.Online:
				p.Tell(now.Name + " has come online.")
			default:
				p.Tell(now.Name + " has gone offline.")
			}
		}
		old, view.awaited = view.whereabouts, false
		view.show(p)
	})
}

func (view *view) clientState(p game.Player) *clientState {
	state := &clientState{appearsOffline: view.appearsOffline}
	for _, l := range view.links {
		now, watched := view.whereabouts[l.ID]
		switch {
		case now.Deleted:
		case watched:
			state.friends, state.zones = append(state.friends, now.Name), append(state.zones, now.Zone)
		case l.Accepted:
			state.friends, state.zones = append(state.friends, l.Name), append(state.zones, "")
		default:
			state.asked = append(state.asked, l.Name)
		}
	}
	for _, r := range view.requests {
		state.requests = append(state.requests, r.Name)
	}
	for _, entry := range p.Ignored() {
		state.blocked = append(state.blocked, entry.Name)
	}
	return state
}

// show tells p's client only of a change, since a call with nothing new would still tell
// that a hidden friend had done something.
func (view *view) show(p game.Player) {
	if !view.ready() || view.retrying || !p.Present() || !p.Has(rpc.Friends) {
		return
	}
	if view.retrying = p.Behind(); view.retrying {
		p.Zone().After(retryAfter, func() {
			view.retrying = false
			view.show(p)
		})
		return
	}
	if s := view.clientState(p); !reflect.DeepEqual(s, view.shown) {
		view.shown = s
		rpc.FriendsState(p, s.friends, s.zones, s.requests, s.asked, s.blocked, s.appearsOffline)
	}
}
