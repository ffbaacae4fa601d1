package soak

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/test/apptest"
)

var (
	full = flag.Bool("full", false, "run each fault at full length, and judge its timing")
	seed = flag.Uint64("seed", 1, "seed of the faults' order and moments")
)

func TestMain(m *testing.M) { apptest.RunOverlapped(m) }

// lease is that of the servers in tests that wait for one to run out.
func lease() time.Duration { return sized(3*time.Second, cluster.DefaultLease) }

// sized returns short in CI and long in the soak.
func sized[T any](short, long T) T {
	if *full {
		return long
	}
	return short
}

// share lets short runs overlap. A full one is timed, and needs the machine.
func share(t *testing.T) {
	if !*full {
		t.Parallel()
	}
}

func newRand(t *testing.T) *rand.Rand {
	t.Logf("-seed %d", *seed)
	return rand.New(rand.NewPCG(*seed, 0))
}
