// Package transport is everything between the game and a Godot client: one port
// that speaks ENet, ENet inside DTLS, and WebSocket; Godot's authentication; and
// its RPCs.
//
// One goroutine, in [Listener.Serve], reads the socket, runs the timers and
// makes every call on [Handler] and [Session]. Other goroutines send through
// [Conn], or through a [Batch] when they have something for every player.
//
// [Dial] is the client's side, for bots and tests.
package transport
