package server

import (
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/live"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// An eviction asks a character's owner to save it and let go, because it has
// joined somewhere else. A hand-over ends the same way: the old node keeps the
// player until the new one is ready and asks. The join repeats the request until
// the row is free, so the bus may lose one; and it names the fence, so a late one
// harms no later session.
type eviction struct {
	CharacterID int64 `json:"character_id"`
	Fence       int64 `json:"fence"`
	// Ticket is the id of the ticket that the join came with, which shows that it
	// is the same client. It is empty for a play token.
	Ticket string `json:"ticket,omitempty"`
}

const evictions live.Topic[eviction] = "evictions"

func (n *node) evict(c cluster.Character, by playtoken.Token) {
	request := eviction{CharacterID: c.ID, Fence: c.Fence}
	if by.Fence != 0 {
		request.Ticket = by.ID
	}
	if c.Owner == n.member.ID {
		n.letGo(request)
	} else {
		evictions.Publish(n.cfg.Bus, request)
	}
}

func (n *node) hearEvictions() (cancel func()) { return evictions.Subscribe(n.cfg.Bus, n.letGo) }

func (n *node) letGo(request eviction) {
	switch s := n.sessions.holder(request.CharacterID, request.Fence); {
	case s == nil:
	case request.Ticket == "":
		s.close(replaced)
	case s.settle(request.Ticket, true):
		s.close(moved)
	}
}

// settle reports whether a ticket is honoured. The first call for it decides, since
// letting go for a ticket and revoking it too would leave the player on neither node.
func (s *session) settle(ticket string, honour bool) bool {
	honoured, _ := s.settled.LoadOrStore(ticket, honour)
	return honoured.(bool)
}
