// Package server is the game server: it joins the transport, the zones and the
// cluster. It is not part of the public API, and may change in any release.
//
// A [Server] owns the game port and the plugins for the life of the process.
// Each call of [Server.Serve] runs one node, which wires together the packages under
// game/internal/node.
//
// A panic in a room restarts that zone. A panic anywhere else ends the node, and
// the supervisor starts another from what was last saved.
package server
