package game

// A Place is a point in a zone, as content writes it: [x, z], [x, y, z] or the
// name of a marker in the zone's level. In a 2D level, [x, y] is in pixels. Use it
// as the type of a content field, and find the point with [Content.Resolve].
type Place struct {
	// Marker is empty if there are Coordinates.
	Marker      string
	Coordinates []float64
}

// A Marker is a named point that was placed in a level's scene.
type Marker struct {
	Name string
	// Kind is "spawn", "place", "portal", "monster" or "npc", as set on the node.
	Kind     string
	Position Vec3
	Yaw      float64
	// Radius is in metres, and 0 for a marker that has none.
	Radius float64
}
