// Package scaffold writes a studio's own game, for "waystone new", and keeps its addon
// up to date. The Godot files are those of the repository's client and client2d.
package scaffold
