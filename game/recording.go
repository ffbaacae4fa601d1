package game

// Recording adds to what a zone remembers of its last five minutes, from which the replay
// of a report is cut. It is part of [Entity]. The zone records positions, chat and
// transfers by itself. Neither call waits or fails: what is past a limit is left out.
type Recording interface {
	// RecordValue notes a number that the entity has from now on, such as its "health".
	// If limit is above zero, the replay draws it as a bar. Call it when the entity enters,
	// and as often as the number may have changed: one that is the same costs nothing.
	RecordValue(name string, value, limit float64)
	// RecordEvent notes that the entity did something, as in ("ability", wolf, "Fireball").
	// The kinds "ability", "damage" and "death" have marks of their own. target may be nil.
	// Keep what players write out of text, where deleting an account could not find it.
	RecordEvent(kind string, target Entity, text string)
}
