package hugepage

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	size, smallSize = 2 << 20, 4 << 10
	// leastUsed is how much of a huge page must be in memory already. Gathering brings
	// in the rest, so this bounds the memory that it can cost.
	leastUsed = 0.875
	// A copy holds up whoever touches the page, for over 10 ms in some virtual machines.
	// So each is followed by a pause of this many times its length.
	pauseFactor = 15
)

// inHeap is known to be in the heap.
var inHeap = bytes.Repeat([]byte{0}, 64)

// Gather moves the well-used parts of the heap onto huge pages, and returns how many
// those are. It works for a small share of the time that it takes, and is cheap to call
// again. Before each page it calls awaitLull. It does nothing before Linux 6.1, or unless
// huge pages are set to "madvise".
//
// It uses MADV_COLLAPSE. With MADV_HUGEPAGE, any later page fault, in a tick too, might
// wait while the kernel looks for a huge page.
func Gather(ctx context.Context, awaitLull func()) (pages int) {
	setting, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled") // a kernel without them lacks it
	if !bytes.Contains(setting, []byte("[madvise]")) || os.Getpagesize() != smallSize {
		return 0
	}
	start, end := mappingOf(uintptr(unsafe.Pointer(&inHeap[0])))
	for at := (start + size - 1) &^ (size - 1); at+size <= end && ctx.Err() == nil; at += size {
		if !wellUsed(at) {
			continue
		}
		awaitLull()
		began := time.Now()
		switch _, _, errno := unix.Syscall(unix.SYS_MADVISE, at, size, unix.MADV_COLLAPSE); errno {
		case 0:
			pages++
		case unix.EAGAIN: // it is busy, and the next call may have it
		default:
			return pages
		}
		select {
		case <-time.After(pauseFactor * time.Since(began)):
		case <-ctx.Done():
		}
	}
	return pages
}

// mappingOf returns the bounds of the mapping that holds an address, or zeros.
func mappingOf(address uintptr) (start, end uintptr) {
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil && start <= address && address < end {
			return start, end
		}
	}
	return 0, 0
}

func wellUsed(at uintptr) bool {
	var resident [size / smallSize]byte
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, at, size, uintptr(unsafe.Pointer(&resident)))
	return errno == 0 && bytes.Count(resident[:], []byte{1}) >= leastUsed*size/smallSize
}
