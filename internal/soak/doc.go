// Package soak has only tests. They put real processes through the faults that
// production will: a database that stops or hangs, kill -9, a full disk, and
// nodes that die, freeze or are cut off.
//
// CI runs each in a short form. At full length they are the soak:
//
//	go test ./internal/soak -full -v -timeout 2h
package soak
