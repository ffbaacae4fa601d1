// Package godot reads and writes Godot's high-level multiplayer protocol: the
// messages of SceneMultiplayer, and the Variants inside them.
//
// Godot promises no stability for this protocol, so all knowledge of it stays
// here. It is that of Godot 4.3 and later.
//
// Variants are plain Go values:
//
//	null, bool, int, float, String    nil, bool, int64, float64, string
//	Vector2, Vector3                  Vector2, Vector3
//	Array, Dictionary                 []any, Dictionary (typed: TypedArray, TypedDictionary)
//	packed arrays of numbers, text    []byte, []int32, []int64, []float32, []float64, []string
//	other vectors, matrices, colours  Tuple, also when packed
//	the rest                          StringName, NodePath, RID, Callable, Signal
//
// Objects are refused. Encoding also takes int and map[string]any.
package godot
