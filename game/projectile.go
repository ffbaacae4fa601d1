package game

import "time"

// A Projectile describes something thrown or shot: see [Zone.Launch]. Clients are sent
// its flight once, and work out for themselves where it is.
type Projectile struct {
	Name string
	// Owner, who may be nil, is not hit, and nor is what they ride or carry. The
	// projectile starts out hidden from those whom they are hidden from.
	Owner Entity
	// From is where it starts. An entity's position is at its feet, so add to Y, in 2D too.
	From Vec3
	// Velocity is in metres a second.
	Velocity Vec3
	// Gravity pulls it down, in metres a second squared. With 0 it flies straight.
	Gravity float64
	// Radius widens it for hitting entities. Walls stop only its middle.
	Radius float64
	// Lifetime is how long it flies if it hits nothing. Zero means 5 s.
	Lifetime time.Duration
	// Rewind has it hit entities where they were that long ago, as by
	// [Entity.PositionAgo], for the sake of an owner who sees the past.
	Rewind time.Duration
	// FarRewind, if it is more, counts instead for those beyond [NearRange] of the Owner.
	FarRewind time.Duration
	// Hits, if not nil, is asked once about each entity in the way, nearest first. The
	// projectile passes through those for which it returns false.
	Hits func(target Entity) bool
	// HitsHidden lets it hit what is hidden from its owner, or from everyone if that is
	// no player. Those who see it stop then learn that something is there.
	HitsHidden bool
	// Done, if not nil, is called when the flight ends, before [Impact] is emitted. If
	// the projectile is removed first, there is neither.
	Done func(*Impact)
}

// Impact says that a projectile's flight has ended. Its entity stays there for half a
// second, so that clients, who draw the past, see it arrive.
type Impact struct {
	Projectile, Owner Entity
	Position          Vec3
	// Target is the entity that was hit, or nil.
	Target Entity
	// Blocked is true if a wall or the ground was hit. With no Target either, the
	// projectile's time is over, or it has left the zone.
	Blocked bool
}

// A Hitbox is the upright cylinder, on an entity's feet, that stops projectiles. They
// pass through an entity whose Radius is 0.
type Hitbox struct{ Radius, Height float64 }
