// Package bots plays Waystone without Godot. A [Client] is one player, for
// end-to-end tests, and [Run] is a crowd of them, for "waystone bots".
//
// Each speaks the real protocol on a socket of its own, and decodes all that it
// is sent.
//
// The package is not part of the public API, and promises nothing.
package bots
