package transport

import (
	"container/list"
	"hash/maphash"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/bucket"
)

// An origin is the addresses that count as one client: an IPv4 address, or the
// /64 that an IPv6 client has to itself.
type origin [16]byte

func originOf(addr netip.Addr) origin {
	o := origin(addr.As16())
	if addr.Is6() {
		clear(o[8:])
	}
	return o
}

// A lobby bounds the connections that are not trusted yet. When it is full the
// oldest makes way, so a flood cannot lock newcomers out by sitting still; and
// an origin that has its share displaces only its own.
type lobby[T any] struct {
	size     int
	all      list.List
	byOrigin map[origin]*list.List
}

// A seat is a place in a lobby.
type seat[T any] struct {
	lobby           *lobby[T]
	origin          origin
	inAll, inOrigin *list.Element
}

// crowdedOutBy returns the one that must leave before another enters from addr.
func (b *lobby[T]) crowdedOutBy(addr netip.Addr) (oldest T, ok bool) {
	if own := b.byOrigin[originOf(addr)]; own != nil && own.Len() >= lobbyPerAddress {
		return own.Front().Value.(T), true
	}
	if b.all.Len() >= b.size {
		return b.oldest()
	}
	return oldest, false
}

func (b *lobby[T]) oldest() (guest T, ok bool) {
	if b.all.Len() == 0 {
		return guest, false
	}
	return b.all.Front().Value.(T), true
}

func (b *lobby[T]) enter(addr netip.Addr, guest T) *seat[T] {
	if b.byOrigin == nil {
		b.byOrigin = make(map[origin]*list.List)
	}
	o := originOf(addr)
	if b.byOrigin[o] == nil {
		b.byOrigin[o] = list.New()
	}
	return &seat[T]{b, o, b.all.PushBack(guest), b.byOrigin[o].PushBack(guest)}
}

// leave gives up a seat, if s is one.
func (s *seat[T]) leave() {
	if s == nil {
		return
	}
	s.lobby.all.Remove(s.inAll)
	own := s.lobby.byOrigin[s.origin]
	if own.Remove(s.inOrigin); own.Len() == 0 {
		delete(s.lobby.byOrigin, s.origin)
	}
}

// An attemptLimiter bounds the work that strangers can cause. Origins share a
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
	own := &a.byOrigin[maphash.Comparable(a.seed, originOf(addr))%uint64(len(a.byOrigin))]
	return own.Take(now, weight, attemptsPerAddressSecond, attemptsPerAddressSecond) &&
		a.all.Take(now, weight, attemptsPerSecond, attemptsPerSecond)
}
