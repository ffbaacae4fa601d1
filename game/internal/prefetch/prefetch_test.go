package prefetch

import "testing"

// The tick relies on both: it prefetches what may be nil, and never allocates.
func TestNothingFaultsOrEscapes(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		var local [1000]byte
		Value(&local)
		Value[[1000]byte](nil)
		Value(&struct{}{})
		Slice(local[1:])
		Slice(local[:0])
		Slice[int](nil)
	})
	if allocations != 0 {
		t.Errorf("prefetching a local variable made %v allocations", allocations)
	}
}
