// Package udp moves datagrams in batches, without allocating.
//
// On Linux a batch is one recvmmsg or sendmmsg call, and the socket stays out
// of the Go runtime's poller, which would otherwise wake a thread for every
// datagram in or out. Elsewhere the same API runs on package net.
package udp
