package snapshot

import "slices"

// An audience is who is sent a kind of component, of those who see its entity.
type audience uint8

const (
	everyone audience = iota
	owner
	byRule
)

const (
	// RuleInterval is the most ticks from one time that a [Rule] is asked about a
	// viewer to the next.
	RuleInterval = 4
	// A world whose rules need no more calls than this asks them all in every tick.
	fewCalls = 4096
)

// A Rule says whether the player whose entity is viewer is sent a component of e.
// It runs within [World.Commit], and must not panic. It is always asked before
// changed bytes are sent.
type Rule func(e, viewer *Entity) bool

// ShowToOwner has components of this kind sent only to the player whose own entity
// has them. Call it before any is set.
func (w *World) ShowToOwner(kind uint8) { w.audiences[kind] = owner }

// ShowByRule has components of this kind sent only where rule agrees, and withdrawn
// when it no longer does. Call it before any is set.
func (w *World) ShowByRule(kind uint8, rule Rule) { w.audiences[kind], w.rules[kind] = byRule, rule }

// A grant is a rule's answer about one viewer. Viewers encode on other goroutines,
// where no rule may run, so they go by these. One that has been withdrawn stays
// while its viewer sees the entity, so that they can be told.
type grant struct {
	withdrawn bool
	changed   uint32
	renewed   uint32
}

// ruled is an entity that has had a component with a rule.
type ruled struct {
	*Entity
	calls int // the last time that its rules were asked
}

// stateFor returns whether v should have c of e, and the tick in which that or its
// bytes last changed. A nil v is any viewer.
func (c *component) stateFor(v *Viewer, e *Entity) (present bool, changed uint32) {
	switch {
	case c.audience == everyone, c.audience == owner && v != nil && v == e.viewer:
		return !c.removed, c.changed
	case c.audience == owner:
		return false, 0
	}
	g, granted := c.grants[v]
	if !granted || g.withdrawn {
		return false, g.changed
	}
	return !c.removed, max(g.changed, c.changed)
}

// applyRules brings the grants up to date for the tick that is being committed.
func (w *World) applyRules() {
	w.ruled = slices.DeleteFunc(w.ruled, func(e ruled) bool { return e.world == nil })
	calls := 0
	for _, e := range w.ruled {
		calls += e.calls
	}
	for i := range w.ruled {
		e := w.ruled[i].Entity
		changed := slices.ContainsFunc(e.components, func(c component) bool { return c.audience == byRule && c.changed > w.tick })
		if e.world != nil && (changed || calls <= fewCalls || (w.tick+e.id)%RuleInterval == 0) {
			w.ruled[i].calls = w.applyRulesOf(e)
		}
	}
}

func (w *World) applyRulesOf(e *Entity) (calls int) {
	// Listed first, since a rule might move or remove something.
	r := &w.records[e.index]
	for near := range w.Near(float64(r.x), float64(r.z), float64(max(w.enterRange, e.enterRange())+leaveMargin)) {
		if near.viewer != nil && !e.HiddenFrom(near) {
			w.asked = append(w.asked, near)
		}
	}
	for i := range e.components {
		if e.components[i].audience != byRule {
			continue
		}
		rule := w.rules[e.components[i].kind]
		for _, near := range w.asked {
			if !e.components[i].removed && e.world != nil && near.world != nil && rule(e, near) && e.world != nil {
				e.grant(&e.components[i], near.viewer)
			}
		}
		if calls += len(w.asked); e.world != nil {
			e.withdrawOthers(&e.components[i])
		}
	}
	clear(w.asked)
	w.asked = w.asked[:0]
	return calls
}

func (e *Entity) grant(c *component, v *Viewer) {
	g, granted := c.grants[v]
	if g.renewed = e.world.tick + 1; !granted || g.withdrawn {
		g.withdrawn, g.changed = false, g.renewed
		e.alert(c)
	}
	if c.grants == nil {
		c.grants = map[*Viewer]grant{}
	}
	c.grants[v] = g
}

// withdrawOthers ends the grants of c that have not just been renewed.
func (e *Entity) withdrawOthers(c *component) {
	tick := e.world.tick + 1
	for v, g := range c.grants {
		switch {
		case g.renewed == tick:
		case v.own.index == 0 || !v.known.has(e.index):
			delete(c.grants, v) // an entry replaces all that a client had
		case !g.withdrawn:
			c.grants[v] = grant{withdrawn: true, changed: tick}
			e.alert(c)
		}
	}
}
