// Package dtls protects datagrams with DTLS 1.2, as Godot's ENet client can.
//
// The handshake is pion/dtls's. Its connection is then given up for a [Session],
// which holds only the keys: pion spends several goroutines on a connection and
// hands each record between them, which costs more than all the rest of a
// player's tick. A session seals and opens AES-GCM records on the caller's
// goroutine, without allocating.
package dtls
