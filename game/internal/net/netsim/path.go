package netsim

import (
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// Conditions say what happens to each datagram, in each direction.
type Conditions struct {
	// Loss and Duplicate are probabilities.
	Loss, Duplicate float64
	// Each datagram takes Delay, plus up to Jitter, which reorders them.
	Delay, Jitter time.Duration
	// MaxSize drops longer datagrams, as some VPNs do. 0 allows any.
	MaxSize int
}

// maxInFlight bounds a path. Any more are dropped, as a full router would.
const maxInFlight = 1 << 16

// A Path holds items on their way. It is not safe for concurrent use.
type Path[T any] struct {
	Conditions
	random *rand.Rand
	flying []flight[T] // by time of arrival
}

type flight[T any] struct {
	arrives time.Duration
	item    T
}

// NewPath returns an empty path.
func NewPath[T any](c Conditions, seed uint64) *Path[T] {
	return &Path[T]{Conditions: c, random: rand.New(rand.NewPCG(seed, 0))}
}

// Send decides the fate of an item of the given size.
func (p *Path[T]) Send(now time.Duration, item T, size int) {
	if p.random.Float64() < p.Loss || p.MaxSize > 0 && size > p.MaxSize || len(p.flying) >= maxInFlight {
		return
	}
	p.launch(now, item)
	if p.random.Float64() < p.Duplicate {
		p.launch(now, item)
	}
}

func (p *Path[T]) launch(now time.Duration, item T) {
	arrives := now + p.Delay + time.Duration(p.random.Float64()*float64(p.Jitter))
	i := sort.Search(len(p.flying), func(i int) bool { return p.flying[i].arrives > arrives })
	p.flying = slices.Insert(p.flying, i, flight[T]{arrives, item})
}

// Next returns when the next item arrives, if one is on its way.
func (p *Path[T]) Next() (time.Duration, bool) {
	if len(p.flying) == 0 {
		return 0, false
	}
	return p.flying[0].arrives, true
}

// Receive removes an item that has arrived by now, if there is one.
func (p *Path[T]) Receive(now time.Duration) (item T, ok bool) {
	if arrives, ok := p.Next(); !ok || arrives > now {
		return item, false
	}
	item, p.flying[0] = p.flying[0].item, flight[T]{}
	p.flying = p.flying[1:]
	return item, true
}
