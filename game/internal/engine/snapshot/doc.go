// Package snapshot keeps each player's picture of the entities around them up to
// date, with one unreliable datagram a tick.
//
// A zone mirrors its entities in a [World]. Each player has a [Viewer], which
// remembers what that client has been sent and encodes only what has changed.
// When the client's acknowledgements show that a snapshot was lost, whatever it
// carried counts as unsent again. A snapshot relies only on those that the client
// has acknowledged, so any that arrives can be applied.
//
// A [View] is the client's side, and client/addons/waystone/snapshot.gd is its
// twin. docs/snapshots.md has the layout.
package snapshot
