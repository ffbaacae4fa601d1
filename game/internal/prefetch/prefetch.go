package prefetch

import "unsafe"

// Value starts to load *p. A nil p is harmless.
func Value[T any](p *T) { span(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Head starts to load the first size bytes of *p. Unlike taking the address of a
// field, which checks p for nil by reading it, it never waits.
func Head[T any](p *T, size uintptr) { span(unsafe.Pointer(p), size) }

// Slice starts to load the elements of s.
func Slice[T any](s []T) {
	if len(s) > 0 {
		span(unsafe.Pointer(&s[0]), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}
