package cluster

import (
	"context"
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/internal/store"
)

// A Peer is a live node that is not draining, as of its last heartbeat.
type Peer struct {
	ID       int64
	Endpoint Endpoint
	// Room is how many more players it takes.
	Room int
	// Content is the hash of the content that its clients must have.
	Content string

	queued    int
	startZone string
}

// PreferContent returns those of peers that have the content, or all if none has.
// The two differ during a rolling update, and a client can play on only one kind.
func PreferContent(peers []Peer, content string) []Peer {
	if same := slices.DeleteFunc(slices.Clone(peers), func(p Peer) bool { return p.Content != content }); len(same) > 0 {
		return same
	}
	return peers
}

// Peers returns the world's other nodes that take players, least loaded first.
func (n *Node) Peers(ctx context.Context) ([]Peer, error) {
	return n.peers(ctx, n.queries)
}

func (n *Node) peers(ctx context.Context, q *store.Queries) ([]Peer, error) {
	peers, err := listPeers(ctx, q, n.spec.World)
	return slices.DeleteFunc(peers, func(p Peer) bool { return p.ID == n.ID }), err
}

func listPeers(ctx context.Context, q *store.Queries, world string) ([]Peer, error) {
	rows, err := q.ListOpenNodes(ctx, world)
	if err != nil {
		return nil, fmt.Errorf("list the nodes of world %q: %w", world, err)
	}
	peers := make([]Peer, len(rows))
	for i, row := range rows {
		peers[i] = Peer{
			ID:       row.ID,
			Endpoint: Endpoint{Host: row.Host, Port: int(row.Port), Certificate: row.Certificate, ServerName: row.ServerName},
			Content:  row.Content,
			queued:   int(row.Queued), startZone: row.StartZone,
		}
		if !row.Saturated {
			peers[i].Room = max(0, int(row.Capacity-row.Players))
		}
	}
	return peers, nil
}

// A World is a named set of characters and the nodes that serve them.
type World struct {
	Name string `json:"name"`
	// Online is false while no node serves the world.
	Online   bool `json:"online"`
	Players  int  `json:"players"`
	Capacity int  `json:"capacity"`
	Queued   int  `json:"queued"`
}

// Worlds lists every world by name.
func Worlds(ctx context.Context, db store.DBTX) ([]World, error) {
	rows, err := store.New(db).ListWorldLoads(ctx)
	if err != nil {
		return nil, fmt.Errorf("list worlds: %w", err)
	}
	worlds := make([]World, len(rows))
	for i, row := range rows {
		worlds[i] = World{
			Name: row.Name, Online: row.Nodes > 0,
			Players: int(row.Players), Capacity: int(row.Capacity), Queued: int(row.Queued),
		}
	}
	return worlds, nil
}
