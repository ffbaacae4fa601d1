package quests

import (
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// The kinds of marker.
const (
	markOffer = "offer"
	markReady = "ready"
	markGoal  = "goal"
)

const (
	// refreshEvery finds what no event announces: a new day, or another answer to an [Offer].
	refreshEvery = 10 * time.Second
	// maxMarkers keeps a call within its size.
	maxMarkers = 200
)

// A marker is where a quest leads. It may have a zone and no place in it, or neither.
type marker struct {
	kind, zone, npc string
	at              game.Vec3
	placed          bool
}

// A view is the component that has what a player's client was last sent.
type view struct {
	// entries has the counts of each quest's goals. It is nil until the first are sent.
	entries map[string][]int64
	markers []marker
	stale   bool
}

func (v *Service) joined(z game.Zone, e *game.Joined) {
	if len(v.quests) == 0 {
		return
	}
	p := e.Player
	game.Set(p, view{})
	var again func()
	again = func() {
		if p.Present() {
			v.refresh(p)
			z.After(refreshEvery, again)
		}
	}
	again()
}

// refresh gathers a tick's changes to p's quests in one update.
func (v *Service) refresh(p game.Player) {
	if shown := game.Get[view](p); shown != nil && !shown.stale {
		shown.stale = true
		p.Zone().After(0, func() {
			if p.Present() {
				v.update(p, game.Get[view](p))
			}
		})
	}
}

func (v *Service) update(p game.Player, shown *view) {
	shown.stale = false
	active := v.active(p)
	var sought []*goal
	for _, q := range active {
		for _, g := range q.Goals {
			if g.Reach == p.Zone().ID() && v.lacks(p, q, g) {
				sought = append(sought, g)
			}
		}
	}
	if game.Unset[seeking](p); len(sought) > 0 {
		game.Set(p, seeking{sought})
	}
	if p.Has(rpc.Quests) {
		v.sendLog(p, shown, active)
		v.sendMarkers(p, shown, active)
	}
}

func (v *Service) sendLog(p game.Player, shown *view, active []*quest) {
	if shown.entries == nil {
		shown.entries = map[string][]int64{}
		rpc.QuestsReset(p)
	}
	log := v.log.Get(p)
	for _, id := range slices.Sorted(maps.Keys(shown.entries)) {
		if _, still := log[id]; !still {
			delete(shown.entries, id)
			rpc.QuestsRemoved(p, id, v.status(p, v.quests[id]) == Done)
		}
	}
	for _, q := range active {
		var texts []string
		var have, need []int64
		for _, g := range q.Goals {
			texts, have, need = append(texts, g.Text), append(have, g.have(p, log[q.id])), append(need, g.Count)
		}
		if old, sent := shown.entries[q.id]; !sent || !slices.Equal(old, have) {
			shown.entries[q.id] = have
			rpc.QuestsEntry(p, q.id, q.Name, q.Text, texts, have, need, q.handIn)
		}
	}
}

func (v *Service) sendMarkers(p game.Player, shown *view, active []*quest) {
	markers := v.markers(p, active)
	if slices.Equal(markers, shown.markers) {
		return
	}
	shown.markers = markers
	var kinds, npcs, zones []string
	var places []any
	for _, m := range markers {
		if m.zone != p.Zone().ID() {
			zones = append(zones, m.zone)
			continue
		}
		kinds, npcs, places = append(kinds, m.kind), append(npcs, m.npc), append(places, m.at)
	}
	rpc.QuestsMarkers(p, kinds, npcs, places, zones)
}

// markers returns where p's log leads, and then who in the zone has a quest to give.
// Those of another zone have only its id.
func (v *Service) markers(p game.Player, active []*quest) (markers []marker) {
	here := p.Zone().ID()
	add := func(m marker) {
		if m.zone != here {
			m = marker{zone: m.zone, placed: m.zone != ""}
		}
		if m.placed && len(markers) < maxMarkers && !slices.Contains(markers, m) {
			markers = append(markers, m)
		}
	}
	for _, q := range active {
		if v.status(p, q) == Ready {
			add(q.takerAt)
		}
		for _, g := range q.Goals {
			if v.lacks(p, q, g) {
				add(g.marker)
			}
		}
	}
	for _, q := range v.givenIn[here] {
		if v.offered(p, q) {
			giver, _ := v.npcs.Find(q.Giver)
			add(marker{kind: markOffer, zone: here, npc: q.Giver, at: giver.Position, placed: true})
		}
	}
	return markers
}
