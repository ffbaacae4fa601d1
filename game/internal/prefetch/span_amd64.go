package prefetch

import "unsafe"

// span prefetches each 64-byte line that holds any of size bytes at start.
//
//go:noescape
func span(start unsafe.Pointer, size uintptr)
