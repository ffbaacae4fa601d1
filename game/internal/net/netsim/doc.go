// Package netsim imitates a bad network: it drops, delays, duplicates and
// reorders datagrams, as a seed decides.
//
// A [Path] does that on the caller's clock, for simulations that must replay
// exactly. A [Relay] does it between real UDP sockets.
package netsim
