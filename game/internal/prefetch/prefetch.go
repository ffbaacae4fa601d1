// Package prefetch asks the processor to load memory before it is needed.
//
// A tick reaches thousands of players through chains of pointers, and each link is
// a cache miss. While it works on one player, it prefetches the last link of the next,
// the link before that of a later one, and so on, so that memory is read meanwhile and
// it never waits. Only the three loops over a whole crowd do this: receiving, moving and
// sending. docs/performance.md has what that saves.
//
// A prefetch neither faults nor races. On processors other than amd64 it does nothing.
package prefetch

import "unsafe"

// Value starts to load *p. A nil p is harmless.
func Value[T any](p *T) { span(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Part starts to load *p from one offset up to another, for a struct whose other fields
// are seldom used.
func Part[T any](p *T, from, to uintptr) { span(unsafe.Add(unsafe.Pointer(p), from), to-from) }

// Slice starts to load the elements of s.
func Slice[T any](s []T) {
	span(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}
