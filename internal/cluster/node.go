package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// DefaultLease is how long a node may go without a heartbeat. With a second for
// a reaper to notice, it leaves players half of the 15 s in which a dead node's
// zones must run again.
const DefaultLease = 6 * time.Second

// ErrNodeGone means that the node was taken for dead and owns nothing.
var ErrNodeGone = errors.New("this node lost its lease")

// ErrOnlyRenewed means that a heartbeat extended the lease, and failed at the rest.
var ErrOnlyRenewed = errors.New("the lease is renewed, but the players of each zone are not counted")

// An Endpoint is how a client reaches a node.
type Endpoint struct {
	Host string `json:"host"`
	Port int    `json:"port"`
	// Certificate is the PEM that a DTLS client pins, and ServerName the name
	// in it.
	Certificate string `json:"certificate"`
	ServerName  string `json:"server_name"`
}

// A NodeSpec describes a game server to the registry.
type NodeSpec struct {
	// Name is the same for each run of one server, and differs between servers.
	Name      string
	World     string
	StartZone string
	// Content is the hash of the content that clients must have.
	Content  string
	Endpoint Endpoint
	// PrivateAddr is the HOST:PORT at which the portal reaches it. Empty, that is the Endpoint's.
	PrivateAddr string
	Capacity    int
	Lease       time.Duration
}

// A Node is one run of a game server. It is safe for concurrent use.
type Node struct {
	ID int64

	spec    NodeSpec
	pool    *pgxpool.Pool
	queries *store.Queries
	// These have one connection each, so that a pool that is used up costs the
	// node neither its lease nor its players' progress.
	heartbeats, saves *pgxpool.Pool
}

// Register adds a node. An earlier run under the same name cannot still be
// serving, so what it held is freed at once. The node must end in [Node.Leave].
func Register(ctx context.Context, pool *pgxpool.Pool, spec NodeSpec) (*Node, error) {
	node := &Node{spec: spec, pool: pool, queries: store.New(pool)}
	err := Transact(ctx, pool, func(tx pgx.Tx) error {
		q := store.New(tx)
		if err := q.EnsureWorld(ctx, spec.World); err != nil {
			return err
		}
		earlier, err := q.LockNodeByName(ctx, spec.Name)
		if err == nil {
			err = q.RemoveNode(ctx, earlier)
		}
		if err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		node.ID, err = q.RegisterNode(ctx, store.RegisterNodeParams{
			Name: spec.Name, World: spec.World, StartZone: spec.StartZone, Content: spec.Content,
			Host: spec.Endpoint.Host, Port: int32(spec.Endpoint.Port), PrivateAddr: spec.PrivateAddr,
			Certificate: spec.Endpoint.Certificate, ServerName: spec.Endpoint.ServerName,
			Capacity: int32(spec.Capacity), LeaseSeconds: spec.Lease.Seconds(),
		})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("register node %q: %w", spec.Name, err)
	}
	node.heartbeats, node.saves = postgres.Reserve(pool), postgres.Reserve(pool)
	return node, nil
}

// A Load is what a node reports with each heartbeat.
type Load struct {
	Players, Queued int
	// Saturated is true while the node takes no newcomers.
	Saturated bool
	// Copies has the number of players in each zone copy that the node runs.
	Copies map[int64]int
}

// Renew extends the lease, and returns the world's other nodes that take
// players, least loaded first. A lease that ran out is renewed too, unless a
// reaper got there first: then Renew fails with [ErrNodeGone]. After
// [ErrOnlyRenewed] the lease holds.
func (n *Node) Renew(ctx context.Context, load Load) ([]Peer, error) {
	renewed, err := store.New(n.heartbeats).RenewNode(ctx, store.RenewNodeParams{
		ID: n.ID, Players: int32(load.Players), Queued: int32(load.Queued), Saturated: load.Saturated,
		LeaseSeconds: n.spec.Lease.Seconds(),
	})
	if err != nil {
		return nil, fmt.Errorf("renew the lease: %w", err)
	}
	if renewed == 0 {
		return nil, ErrNodeGone
	}

	counts := store.CountZoneCopiesParams{NodeID: n.ID, Ids: []int64{}, Players: []int32{}}
	for id, players := range load.Copies {
		counts.Ids = append(counts.Ids, id)
		counts.Players = append(counts.Players, int32(players))
	}
	var peers []Peer
	err = TryTransact(ctx, n.heartbeats, func(tx pgx.Tx) (err error) {
		q := store.New(tx)
		if err = q.CountZoneCopies(ctx, counts); err == nil {
			peers, err = n.peers(ctx, q)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOnlyRenewed, err)
	}
	return peers, nil
}

// SetPin changes the Certificate and ServerName of the node's [Endpoint].
func (n *Node) SetPin(ctx context.Context, certificate, serverName string) error {
	if err := n.queries.SetNodePin(ctx, store.SetNodePinParams{ID: n.ID, Certificate: certificate, ServerName: serverName}); err != nil {
		return fmt.Errorf("publish the node's certificate: %w", err)
	}
	return nil
}

// MarkDraining keeps new zones and players away from the node for good.
func (n *Node) MarkDraining(ctx context.Context) error {
	if err := store.New(n.heartbeats).MarkNodeDraining(ctx, n.ID); err != nil {
		return fmt.Errorf("mark the node as draining: %w", err)
	}
	return nil
}

// Leave removes the node and frees whatever it still holds. Even if that fails,
// it closes the node's connections, so it is the last call.
func (n *Node) Leave(ctx context.Context) error {
	defer n.heartbeats.Close()
	defer n.saves.Close()
	if err := store.New(n.saves).RemoveNode(ctx, n.ID); err != nil {
		return fmt.Errorf("leave the cluster: %w", err)
	}
	return nil
}
