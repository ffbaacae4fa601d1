package hugepage

import (
	"bytes"
	"testing"
	"unsafe"
)

func TestGatherKeepsTheHeapAndLeavesWhatIsUnusedAlone(t *testing.T) {
	used, unused := bytes.Repeat([]byte{7}, 3*size), make([]byte, 16*size)
	middle := func(b []byte) uintptr { return uintptr(unsafe.Pointer(&b[len(b)/2])) &^ (size - 1) }
	if start, end := mappingOf(uintptr(unsafe.Pointer(&inHeap[0]))); middle(used) < start || middle(used) >= end {
		t.Fatalf("the heap is taken to be from %x to %x, which leaves out %x", start, end, middle(used))
	}
	if Gather(t.Context(), func() {}) == 0 {
		t.Skip("this system gives no huge pages on request")
	}
	if bytes.Count(used, []byte{7}) != len(used) || !wellUsed(middle(used)) || wellUsed(middle(unused)) {
		t.Error("memory has changed, or what was never touched has been brought in")
	}
}
