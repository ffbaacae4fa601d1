package quests

import (
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
)

// A Status is where a player stands with a quest.
type Status string

// The statuses. A daily quest is Done until the next day, and then None.
const (
	None   Status = "none"
	Active Status = "active"
	// Ready means that it is in the log, with every goal met.
	Ready Status = "ready"
	Done  Status = "done"
)

const (
	errUnknown    game.Denial = "There is no such quest."
	errNotOffered game.Denial = "That quest is not open to you."
	errNotActive  game.Denial = "You are not on that quest."
	errNotReady   game.Denial = "That quest is not finished yet."
	errLogFull    game.Denial = "Your quest log is full."
)

// Status returns where p stands with a quest.
func (v *Service) Status(p game.Player, id string) (Status, error) {
	q, err := v.find(id)
	if err != nil {
		return None, err
	}
	return v.status(p, q), nil
}

func (v *Service) status(p game.Player, q *quest) Status {
	saved, active := v.log.Get(p)[q.id]
	at, done := v.done.Get(p)[q.id]
	switch {
	case active && slices.ContainsFunc(q.Goals, func(g *goal) bool { return g.have(p, saved) < g.Count }):
		return Active
	case active:
		return Ready
	case done && (!q.Daily || !v.dayOf(p.Zone().Time()).After(v.dayOf(time.Unix(at, 0)))):
		return Done
	}
	return None
}

func (v *Service) dayOf(t time.Time) time.Time {
	return t.Add(-v.rules.NewDay).Truncate(24 * time.Hour)
}

// active returns the quests in p's log, in order of id.
func (v *Service) active(p game.Player) (quests []*quest) {
	for _, id := range slices.Sorted(maps.Keys(v.log.Get(p))) {
		if q := v.quests[id]; q != nil {
			quests = append(quests, q)
		}
	}
	return quests
}

// offered reports whether its giver would give q to p now.
func (v *Service) offered(p game.Player, q *quest) bool {
	done := v.done.Get(p)
	missing := func(id string) bool {
		_, ever := done[id]
		return !ever
	}
	return v.status(p, q) == None && p.Stats().Level >= q.Level && hasClass(p, q.Classes) &&
		!slices.ContainsFunc(q.After, missing) && p.Zone().Allow(&Offer{Player: p, Quest: q.id}) == nil
}

func hasClass(p game.Player, classes []string) bool {
	return len(classes) == 0 || slices.Contains(classes, p.Choice(attributes.ClassChoice))
}

// Begin puts a quest in p's log, whatever its giver, its requirements and the room there.
// It refuses unless the status is [None].
func (v *Service) Begin(p game.Player, id string) error {
	q, err := v.find(id)
	if err != nil {
		return err
	}
	if err := v.done.Err(p); err != nil { // what cannot be read may say that it is done
		return err
	}
	if v.status(p, q) != None {
		return errNotOffered
	}
	accept := &Accept{Player: p, Quest: id}
	if err := p.Zone().Allow(accept); err != nil {
		return err
	}
	if err := v.log.Update(p, putting(id, counts{})); err != nil {
		return err
	}
	p.Tell("New quest: " + q.Name + ".")
	v.refresh(p)
	p.Zone().Emit(accept)
	return nil
}

// Abandon takes a quest out of p's log, with its progress.
func (v *Service) Abandon(p game.Player, id string) error {
	if _, err := v.find(id); err != nil {
		return err
	}
	if _, active := v.log.Get(p)[id]; !active {
		return errNotActive
	}
	abandon := &Abandon{Player: p, Quest: id}
	if err := p.Zone().Allow(abandon); err != nil {
		return err
	}
	if err := v.log.Update(p, deleting[counts](id)); err != nil {
		return err
	}
	v.refresh(p)
	p.Zone().Emit(abandon)
	return nil
}

// SetDone takes a quest out of p's log, and records it as finished or as never begun. It
// pays nothing, and runs no hooks.
func (v *Service) SetDone(p game.Player, id string, done bool) error {
	q, err := v.find(id)
	if err != nil {
		return err
	}
	change := deleting[int64](id)
	if done {
		change = putting(id, q.doneAt(p.Zone().Time()))
	}
	if err := v.done.Update(p, change); err != nil {
		return err
	}
	defer v.refresh(p)
	return v.log.Update(p, deleting[counts](id))
}

// doneAt is what is saved of finishing q. Only a daily quest needs the time, and leaving it
// out makes room for more of the others.
func (q *quest) doneAt(now time.Time) int64 {
	if q.Daily {
		return now.Unix()
	}
	return 0
}

func putting[V any](id string, value V) func(*map[string]V) {
	return func(m *map[string]V) {
		if *m == nil {
			*m = map[string]V{}
		}
		(*m)[id] = value
	}
}

func deleting[V any](id string) func(*map[string]V) {
	return func(m *map[string]V) { delete(*m, id) }
}
