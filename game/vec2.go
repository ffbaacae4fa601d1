package game

// A Vec2 is Godot's Vector2, as an RPC carries it. The game chooses its units.
type Vec2 struct{ X, Y float64 }
