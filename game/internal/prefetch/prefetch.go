// Package prefetch asks the processor to load memory before it is needed.
//
// A tick reaches thousands of players through chains of pointers, and each link is
// a cache miss. Code that prefetches one link for a [Chunk] of players, and then the
// next, waits for memory once and not dozens of times. Only the three loops over a
// whole crowd use it: receiving, moving and sending. docs/performance.md has what
// that saves.
//
// A prefetch neither faults nor races. On processors other than amd64 it does nothing.
package prefetch

import "unsafe"

// Chunk is how many players to prefetch for at a time: enough to overlap their
// cache misses, and few enough to stay in the cache.
const Chunk = 32

// Value starts to load *p. A nil p is harmless.
func Value[T any](p *T) { span(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Slice starts to load the elements of s.
func Slice[T any](s []T) {
	span(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}
