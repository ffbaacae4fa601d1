// Package server is the game server: it joins the transport, the zones and the
// cluster. It is not part of the public API, and may change in any release.
//
// A [Server] owns the game port and the plugins for the life of the process.
// Each call of [Server.Serve] runs one node, which has:
//
//   - a goroutine for each session, which takes a character from join to final
//     save and does all of its waiting;
//   - a goroutine for each room, which ticks one copy of a zone and never waits;
//   - a few loops for the lease, saves, commands, the chat log and reports.
//
// A panic in a room restarts that zone. A panic anywhere else ends the node, and
// the supervisor starts another from what was last saved.
package server
