package game

// Visibility says which players see an entity. It is part of [Entity].
//
// A player is sent nothing about an entity that is hidden from them, or about what is
// attached to it, and if they saw it before, it leaves their view as any other does.
// The stock plugins keep it out of their calls and of local chat. It is still in the
// zone, and [Zone.Near] finds it: ask HiddenFrom before you name it in a call of your
// own, or act on an id that a client has sent.
//
// Nobody is hidden from themselves. A player who changes zone or logs in again is a new
// entity: hide them in a hook for [Joined], which runs before anyone is sent them.
type Visibility interface {
	// SetSight has it seen from this many metres away, if that is farther than the
	// zone's sight. Zero ends that. It fails past 256 such entities in a zone.
	SetSight(metres float64) error
	// Sight returns how far away it is seen from: its own sight, or the zone's.
	Sight() float64
	// Hide hides it from every player, and Show shows it to them all again.
	Hide()
	Show()
	// HideFrom and ShowTo make an exception for one character, until the next Hide or
	// Show. It still holds if they leave the zone and come back.
	HideFrom(p Player)
	ShowTo(p Player)
	// HiddenFrom reports whether it is hidden from p.
	HiddenFrom(p Player) bool
	// Hidden reports whether it is hidden from all but those it has been shown to.
	Hidden() bool
}
