// Package soak has only tests. They put real processes through the faults that
// production will: a database that stops, hangs, turns read-only or steps its
// clock, other people's locks, kill -9, a full disk, and nodes that die, freeze or
// are cut off.
//
// CI runs each in a short form. At full length they are the soak:
//
//	go test ./test/soak -full -v -timeout 2h
package soak
