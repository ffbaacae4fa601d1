package prefetch

import "unsafe"

// Value starts to load *p. A nil p is harmless.
func Value[T any](p *T) { span(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Slice starts to load the elements of s.
func Slice[T any](s []T) {
	if len(s) > 0 {
		span(unsafe.Pointer(&s[0]), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}
