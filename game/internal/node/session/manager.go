package session

import (
	"maps"
	"slices"
	"sync"

	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Manager lists a node's sessions, from the moment their token is verified until
// their character is saved.
type Manager struct {
	Tasks   *task.Group
	Cluster *cluster.Node
	DB      store.DBTX
	Signer  *playtoken.Signer
	Groups  *Groups
	Rooms   *room.Manager
	Metrics *metrics.Metrics
	// Depart saves a character for the last time, and frees it.
	Depart func(cluster.Save)
	// OnMove hears that a character has entered a zone, or has left the node.
	OnMove func(characterID int64)

	mu sync.Mutex
	// byCharacter has more than one session while a join replaces an older one.
	byCharacter map[int64][]*Session
	closed      bool
}

// New returns the session of a client that asks to join. It is not listed yet.
func (m *Manager) New(conn *transport.Conn) *Session {
	return &Session{
		m: m, conn: conn, trips: make(chan trip, 1),
		admitted: make(chan struct{}), closing: make(chan struct{}), unseated: make(chan struct{}), done: make(chan struct{}),
	}
}

// Start lists s for as long as run takes, which becomes its goroutine. It reports
// false after Close.
func (m *Manager) Start(s *Session, run func()) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return false
	}
	if m.byCharacter == nil {
		m.byCharacter = map[int64][]*Session{}
	}
	m.byCharacter[s.Token.CharacterID] = append(m.byCharacter[s.Token.CharacterID], s)
	m.Tasks.Go(func() { // under the lock, so that Close finds every session started
		defer m.remove(s)
		run()
	})
	return true
}

func (m *Manager) remove(s *Session) {
	defer close(s.done)
	s.Close(reason.Restarting) // only after a panic is it still open
	s.LeaveRoom()
	m.mu.Lock()
	defer m.mu.Unlock()
	id := s.Token.CharacterID
	if m.byCharacter[id] = slices.DeleteFunc(m.byCharacter[id], func(other *Session) bool { return other == s }); len(m.byCharacter[id]) == 0 {
		delete(m.byCharacter, id)
	}
}

// Of returns a character's sessions, oldest first.
func (m *Manager) Of(character int64) []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.byCharacter[character])
}

// Holder returns the session that holds a lease, or nil.
func (m *Manager) Holder(lease cluster.Lease) *Session {
	for _, s := range m.Of(lease.CharacterID) {
		if s.Lease() == lease {
			return s
		}
	}
	return nil
}

// Release closes the session that holds a character which has joined somewhere else.
func (m *Manager) Release(request command.Release) {
	if s := m.Holder(cluster.Lease{CharacterID: request.CharacterID, Fence: request.Fence}); s != nil {
		s.Yield(request.Ticket)
	}
}

// All returns every session.
func (m *Manager) All() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Concat(slices.Collect(maps.Values(m.byCharacter))...)
}

// Close refuses further sessions and disconnects those that there are. It returns once
// the rooms are empty. The function that it returns waits until the characters are
// saved too, or the node's tasks are cancelled.
func (m *Manager) Close() (waitForSaves func()) {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	sessions := m.All()
	for _, s := range sessions {
		s.dismissed.Store(true)
		s.Close(reason.Restarting)
	}
	for _, s := range sessions {
		<-s.unseated
	}
	return func() {
		for _, s := range sessions {
			<-s.done
		}
	}
}
