package transport

import (
	"container/list"
	"hash/maphash"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/bucket"
	"github.com/waystone-mmo/waystone/internal/clientip"
)

// A pendingQueue bounds the connections that are not trusted yet. When it is full the
// oldest is evicted, so idle connections cannot lock new clients out. An origin (see
// [clientip.Network]) that has reached pendingPerAddress evicts only its own.
type pendingQueue[T any] struct {
	size     int
	all      list.List
	byOrigin map[netip.Prefix]*list.List
}

// A pendingEntry is one connection's place in a pendingQueue.
type pendingEntry[T any] struct {
	queue           *pendingQueue[T]
	origin          netip.Prefix
	inAll, inOrigin *list.Element
}

// toEvict returns the connection that must be removed before one from addr is added.
func (b *pendingQueue[T]) toEvict(addr netip.Addr) (oldest T, ok bool) {
	if own := b.byOrigin[clientip.Network(addr)]; own != nil && own.Len() >= pendingPerAddress {
		return own.Front().Value.(T), true
	}
	if b.all.Len() >= b.size {
		return b.oldest()
	}
	return oldest, false
}

func (b *pendingQueue[T]) oldest() (conn T, ok bool) {
	if b.all.Len() == 0 {
		return conn, false
	}
	return b.all.Front().Value.(T), true
}

func (b *pendingQueue[T]) add(addr netip.Addr, conn T) *pendingEntry[T] {
	if b.byOrigin == nil {
		b.byOrigin = make(map[netip.Prefix]*list.List)
	}
	o := clientip.Network(addr)
	if b.byOrigin[o] == nil {
		b.byOrigin[o] = list.New()
	}
	return &pendingEntry[T]{b, o, b.all.PushBack(conn), b.byOrigin[o].PushBack(conn)}
}

// remove takes the entry out of its queue. It does nothing if s is nil.
func (s *pendingEntry[T]) remove() {
	if s == nil {
		return
	}
	s.queue.all.Remove(s.inAll)
	own := s.queue.byOrigin[s.origin]
	if own.Remove(s.inOrigin); own.Len() == 0 {
		delete(s.queue.byOrigin, s.origin)
	}
}

// An attemptLimiter bounds the work that unauthenticated clients can cause. Origins share a
// fixed number of buckets, so forged addresses cannot make it grow.
type attemptLimiter struct {
	seed     maphash.Seed
	all      bucket.Bucket
	byOrigin [1024]bucket.Bucket
}

func newAttemptLimiter() attemptLimiter { return attemptLimiter{seed: maphash.MakeSeed()} }

// allow reports whether an attempt that is as much work as weight plain ones may
// go ahead.
func (a *attemptLimiter) allow(now time.Duration, addr netip.Addr, weight int) bool {
	own := &a.byOrigin[maphash.Comparable(a.seed, clientip.Network(addr))%uint64(len(a.byOrigin))]
	return own.Take(now, weight, attemptsPerAddressSecond, attemptsPerAddressSecond) &&
		a.all.Take(now, weight, attemptsPerSecond, attemptsPerSecond)
}
