// Package enet speaks the ENet 1.3 protocol, as a server or as a client.
//
// A [Peer] is one end of one connection. It has no socket, clock or lock: the
// caller passes in datagrams and the time, sends the datagrams that the peer
// hands back, and calls again by [Peer.Due]. Times are durations since any
// fixed moment of the caller's choosing.
//
// It differs from libenet on purpose in three ways. It never throttles
// unreliable packets, and asks the other side not to. It buffers only bytes
// that have arrived, whatever length a fragment claims. And until a client has
// shown that it receives at its address, it delivers nothing and answers with
// at most twice the bytes that it was sent.
package enet
