package game

// Placing puts an entity anywhere, at any angle. It is part of [Entity].
type Placing interface {
	// SetPosition puts it exactly at a position, where it stays: in the air, under
	// water or inside a wall. Call it at every tick to fly. [Entity.Walk] lets it fall
	// again. It fails if the position is not finite, or is more than 1 km outside the zone.
	//
	// A player is kept inside the zone and out of walls, as by [Entity.Teleport], and
	// moves on from there by their own steps.
	SetPosition(at Vec3) error
	// Pitch returns how far it is tilted up, in radians, as Godot's rotation.x.
	Pitch() float64
	// SetRotation turns and tilts it. It ignores angles that are not finite. A player's
	// next input turns them back.
	SetRotation(yaw, pitch float64)
}
