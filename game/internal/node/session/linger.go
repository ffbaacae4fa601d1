package session

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
)

// arrivalWait is how long a client that has taken over a lingering character may keep it
// out of the world, by not finishing its join.
const arrivalWait = 2 * time.Second

// linger keeps the character of a closed session in its zone, for as long as
// game.Player.SetLinger asks.
func (s *Session) linger() {
	_, p := s.Player()
	if p.Linger() == 0 || s.handedOver || !s.why.Lingers() { // once closing is closed, why never changes
		return
	}
	// A client that never arrived has had its chance, or it could do so again and again.
	s.replaceable.Store(s.wasAdmitted())
	defer s.replaceable.Store(false)
	ticks := time.NewTicker(game.Tick)
	defer ticks.Stop()
	for began := time.Now(); time.Since(began) < p.Linger() && !s.dismissed.Load(); {
		select {
		case <-ticks.C:
		case <-s.room.Stopped:
			return
		}
	}
}

// TakeOver ends old's lingering, if it lingers, so that a player can come straight back
// to a fight. s must then put the character in the world, whatever its client does.
func (s *Session) TakeOver(old *Session) {
	if old != nil && old.replaceable.Load() {
		s.tookOver = true
		old.dismissed.Store(true)
	}
}

// TookOver reports whether [Session.TakeOver] has ended another session's lingering.
// Only the session's goroutine may call either.
func (s *Session) TookOver() bool { return s.tookOver }

// awaitClient waits for the client to finish its join, and reports whether the character
// is to enter the world.
func (s *Session) awaitClient() bool {
	var late <-chan time.Time
	if s.tookOver {
		late = time.After(arrivalWait)
	}
	select {
	case <-s.admitted:
		return true
	case <-late:
		s.Close(reason.Unavailable)
	case <-s.closing:
	}
	return s.tookOver
}

func (s *Session) wasAdmitted() bool {
	select {
	case <-s.admitted:
		return true
	default:
		return false
	}
}
