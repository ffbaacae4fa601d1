package admission

// overloadAfter is how many seconds in a row of late ticks make a node overloaded,
// and how many of timely ones end that.
const overloadAfter = 5

// Observe takes one second, in which most ticks of some zone were late or not, and
// reports whether that changed Overloaded. Only one goroutine may call it.
func (g *Gate) Observe(late bool, queued int) (changed bool) {
	g.queueing.Store(queued > 0)
	if g.streak++; late == g.Overloaded() {
		g.streak = 0
	}
	if changed = g.streak == overloadAfter; changed {
		g.overloaded.Store(late)
		g.streak = 0
	}
	return changed
}

// Overloaded reports whether late ticks keep newcomers out.
func (g *Gate) Overloaded() bool { return g.overloaded.Load() }

// PastCapacity reports whether the node is overloaded, or has players queueing.
// Distant updates are then sent less often.
func (g *Gate) PastCapacity() bool { return g.Overloaded() || g.queueing.Load() }
