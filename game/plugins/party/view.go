package party

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/party/internal/store"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// showEvery is how many ticks apart a client is told of changes in health.
	showEvery = 5
	// retryAfter is the wait after the party could not be read.
	retryAfter = 3 * time.Second
)

// stored is what the database has for one player.
type stored struct {
	party       Party
	invitations []invitation
	// intruding is set for one who has no party, in the instance of a party.
	intruding bool
}

// A view is the component of every player: the zone's copy of their party.
type view struct {
	stored
	known bool
	// One read runs at a time, so that an older never replaces a newer.
	reading, stale bool

	// zones has the members' zones as others may know them. It is nil while awaited.
	zones     map[int64]string
	stopWatch func()
	// stopMove cancels the move to the right private instance, if one is due.
	stopMove func()
	// lootedAt orders the members for [LootTurns].
	lootedAt int64

	shownState, shownVitals bool
	state                   clientState
	vitals                  []vitals
	published               vitals
	publishedAt             time.Duration
}

// clientState is the arguments of Party.state.
type clientState struct {
	members, zones, invitations []string
	loot                        Loot
}

func (v *Service) joined(_ game.Zone, e *game.Joined) {
	// Nobody sees a character that staff edit offline, and a test may have no database.
	if e.Player.Connection().Open() && v.server.DB() != nil {
		game.Set(e.Player, view{})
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
	view := game.Get[view](p)
	if view == nil || !p.Present() {
		return
	}
	if view.stale = view.reading; view.reading {
		return
	}
	view.reading = true
	z := p.Zone()
	id, instance, now := p.CharacterID(), z.Instance(), z.Time()
	game.Go(z, func(ctx context.Context) (s stored, err error) {
		queries := store.New(v.server.SQL())
		if s.party, err = readParty(ctx, queries, id); err != nil || s.party.ID != 0 {
			return s, err
		}
		if s.invitations, err = queries.ListInvitations(ctx, id, now); err == nil && instance != "" {
			s.intruding, err = queries.InstanceIsTaken(ctx, instance)
		}
		return s, err
	}, func(s stored, err error) {
		switch view.reading = false; {
		case !p.Present():
		case err != nil:
			v.log.Debug("read a party", "character", p.Name(), "error", err)
			z.After(retryAfter, func() { v.read(p) })
		default:
			if v.apply(p, view, s); view.stale {
				v.read(p)
			}
		}
	})
}

func (v *Service) apply(p game.Player, view *view, s stored) {
	old := view.party
	view.stored, view.known = s, true
	if s.party.ID == 0 {
		v.channel.Leave(p)
	} else {
		v.channel.Join(p, strconv.FormatInt(s.party.ID, 10))
	}
	if !slices.Equal(old.ids(), s.party.ids()) {
		v.watch(p, view)
	}
	v.checkInstance(p, view)
	v.show(p, view)
	if !old.equal(s.party) {
		p.Zone().Emit(&Changed{Player: p, Party: s.party})
	}
}

func (v *Service) watch(p game.Player, view *view) {
	if view.stopWatch != nil {
		view.stopWatch()
	}
	if view.zones, view.stopWatch = nil, nil; view.party.ID == 0 {
		return
	}
	view.stopWatch = p.Watch(view.party.ids(), func(changed []game.Whereabouts) {
		if view.zones == nil {
			view.zones = map[int64]string{}
		}
		for _, c := range changed {
			view.zones[c.CharacterID] = c.Zone
			if !c.Deleted && !slices.Contains(view.party.Members, Member{c.CharacterID, c.Name}) {
				v.read(p) // they have been renamed
			}
		}
		v.show(p, view)
	})
}

// zoneOf returns where p is told that a member is, or "" for offline. Health is shown only
// beside a zone, so that it does not give away one who appears offline.
func (view *view) zoneOf(p game.Player, m Member) string {
	zone := view.zones[m.CharacterID]
	if m.CharacterID == p.CharacterID() || zone != "" && p.Zone().Player(m.CharacterID) != nil {
		return p.Zone().ID()
	}
	return zone
}

// showSome takes a share of the players at each tick, so that a crowd makes none long.
func (v *Service) showSome(z game.Zone) {
	players := z.Players()
	for i := int(z.Now() / game.Tick % showEvery); i < len(players); i += showEvery {
		view := game.Get[view](players[i])
		if view != nil && (view.party.ID != 0 || len(view.state.members)+len(view.state.invitations)+len(view.invitations) > 0 || !view.shownState) {
			v.show(players[i], view)
		}
	}
}

// show tells p's client what has changed.
func (v *Service) show(p game.Player, view *view) {
	if !view.known || view.party.ID != 0 && view.zones == nil || !p.Has(rpc.Party) || p.Behind() {
		return
	}
	now := p.Zone().Time()
	view.invitations = slices.DeleteFunc(view.invitations, func(i invitation) bool { return !i.ExpiresAt.After(now) })
	state, all := clientState{loot: view.party.Loot}, make([]vitals, len(view.party.Members))
	for _, i := range view.invitations {
		state.invitations = append(state.invitations, i.Name)
	}
	for i, m := range view.party.Members {
		zone := view.zoneOf(p, m)
		if state.members, state.zones = append(state.members, m.Name), append(state.zones, zone); zone != "" {
			all[i] = v.vitalsOfMember(p.Zone(), m.CharacterID)
		}
	}

	if old := view.state; !view.shownState || old.loot != state.loot || !slices.Equal(old.members, state.members) ||
		!slices.Equal(old.zones, state.zones) || !slices.Equal(old.invitations, state.invitations) {
		view.state, view.shownState, view.shownVitals = state, true, false
		rpc.PartyState(p, state.members, state.zones, string(state.loot), state.invitations)
	}
	if len(all) > 0 && (!view.shownVitals || !slices.Equal(view.vitals, all)) {
		view.vitals, view.shownVitals = all, true
		var health, full, levels []int64
		for _, one := range all {
			health, full, levels = append(health, one.Health), append(full, one.Full), append(levels, one.Level)
		}
		rpc.PartyVitals(p, health, full, levels)
	}
}
