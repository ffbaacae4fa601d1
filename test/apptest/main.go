package apptest

import (
	"flag"
	"runtime"
	"strconv"
	"testing"
)

// RunOverlapped is the TestMain of a package whose tests mostly wait, as for ticks,
// leases and timeouts. It lets more of them run at once than a small machine has
// cores. A -parallel flag still wins.
func RunOverlapped(m *testing.M) {
	if err := flag.Set("test.parallel", strconv.Itoa(max(6, runtime.GOMAXPROCS(0)))); err != nil {
		panic(err)
	}
	m.Run()
}
