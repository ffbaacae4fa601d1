// Package prefetch asks the processor to load memory before it is needed.
//
// A tick reaches thousands of players through chains of pointers, and each link
// is a cache miss. Code that prefetches one link for a few dozen players, and then
// the next, waits for memory once where it would have waited dozens of times.
//
// A prefetch is only a hint. It neither faults nor races, and on processors other
// than amd64 and arm64 it does nothing.
package prefetch
