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
	// SameClient is true if the join came with a ticket.
	SameClient bool `json:"same_client"`
}

const evictions live.Topic[eviction] = "evictions"

func (n *node) evict(c cluster.Character, by playtoken.Token) {
	request := eviction{CharacterID: c.ID, Fence: c.Fence, SameClient: by.Fence != 0}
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
	case request.SameClient:
		s.close(moved)
	default:
		s.close(replaced)
	}
}
