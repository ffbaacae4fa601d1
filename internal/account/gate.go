package account

import (
	"context"
	"net/netip"
	"runtime"
	"sync"

	"github.com/waystone-mmo/waystone/internal/refusal"
)

const (
	maxHashers = 4
	// maxHashQueue is how many may wait for a hasher. Any more are refused.
	maxHashQueue = 512
)

// hashers is process-wide because what it protects is: memory, and the cores that
// zones tick on, of which it leaves at least half alone.
var hashers = newGate(min(max(runtime.GOMAXPROCS(0)/2, 1), maxHashers), maxHashQueue)

var errBusy = refusal.Unavailable("Many people are logging in at once. Try again in a moment.")

// A gate lets a few callers work at once, and a bounded number wait their turn. No
// one network gets more than half the places, so it cannot shut the others out.
type gate struct {
	working chan struct{}
	places  int

	mu       sync.Mutex
	total    int
	admitted map[netip.Prefix]int
}

func newGate(workers, waiters int) *gate {
	return &gate{working: make(chan struct{}, workers), places: workers + waiters, admitted: map[netip.Prefix]int{}}
}

// do runs work in its turn. Callers that have a rate limit of their own all share
// the zero network.
func (g *gate) do(ctx context.Context, network netip.Prefix, work func() error) error {
	if !g.enter(network) {
		return errBusy
	}
	defer g.leave(network)
	select {
	case g.working <- struct{}{}:
		defer func() { <-g.working }()
		return work()
	case <-ctx.Done():
		return errBusy
	}
}

func (g *gate) enter(network netip.Prefix) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.total == g.places || g.admitted[network] == g.places/2 {
		return false
	}
	g.total++
	g.admitted[network]++
	return true
}

func (g *gate) leave(network netip.Prefix) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.total--
	if g.admitted[network]--; g.admitted[network] == 0 {
		delete(g.admitted, network)
	}
}
