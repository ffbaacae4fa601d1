// Package level reads the files that the addon bakes from Godot scenes, and
// answers questions about their geometry. docs/level-format.md has the format,
// and client/addons/waystone/level.gd is the client's reader.
//
// What a [Level] answers never changes, so all copies of a zone and any number of goroutines
// share one. What differs between copies is which doors are open: a [DoorSet].
package level
