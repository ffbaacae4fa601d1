package game

// Attaching makes one entity go along with another, as a rider or a carried flag does.
// It is part of [Entity].
type Attaching interface {
	// AttachTo keeps the entity at offset from parent, in the parent's own directions:
	// X is to its right, and Z behind it. It faces as the parent does, unless it is a
	// player. It moves at the end of each tick, through walls too, and neither walks
	// nor falls. Whoever the parent is hidden from does not see it either.
	//
	// That lasts until Detach, until the entity is teleported or given a position, or
	// until either leaves the zone. It fails if that would make a circle or too long a
	// chain, or if either is a projectile.
	AttachTo(parent Entity, offset Vec3) error
	// Detach puts an attached entity on the floor under its parent, and so never on the
	// other side of a wall.
	Detach()
	// Parent returns what the entity is attached to, or nil.
	Parent() Entity
	// Attached returns the entities that are attached to this one, oldest first.
	Attached() []Entity
}

// Detached says that an entity is attached to Parent no more, whatever the cause.
type Detached struct{ Entity, Parent Entity }
