package game

// A Vec3 is a position or direction in metres. Y is up, as in Godot.
type Vec3 struct{ X, Y, Z float64 }
