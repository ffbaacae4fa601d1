package server

import (
	"slices"
	"sync"
)

// A roster lists a node's sessions, from the moment their token is verified until
// their character is saved.
type roster struct {
	mu sync.Mutex
	// byCharacter has more than one session while a join replaces an older one.
	byCharacter map[int64][]*session
	closed      bool
}

func newRoster() *roster { return &roster{byCharacter: map[int64][]*session{}} }

// add lists s and calls start, unless the roster is shut. Doing both under the
// lock means that whoever shuts it finds every session started.
func (r *roster) add(s *session, start func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.byCharacter[s.token.CharacterID] = append(r.byCharacter[s.token.CharacterID], s)
		start()
	}
	return !r.closed
}

func (r *roster) remove(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id := s.token.CharacterID
	if r.byCharacter[id] = slices.DeleteFunc(r.byCharacter[id], func(other *session) bool { return other == s }); len(r.byCharacter[id]) == 0 {
		delete(r.byCharacter, id)
	}
}

// of returns a character's sessions, oldest first.
func (r *roster) of(character int64) []*session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.byCharacter[character])
}

// holder returns the session that holds the lease on a character, or nil.
func (r *roster) holder(character, fence int64) *session {
	for _, s := range r.of(character) {
		if s.fence.Load() == fence {
			return s
		}
	}
	return nil
}

func (r *roster) all() []*session {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all []*session
	for _, sessions := range r.byCharacter {
		all = append(all, sessions...)
	}
	return all
}

// shut refuses all further sessions, and returns those that there are.
func (r *roster) shut() []*session {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	return r.all()
}
