package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

var (
	// ErrNoRoom means that no node of the world takes another player.
	ErrNoRoom = errors.New("no game server has room")
	// ErrZoneMoving means that a dead or draining node has yet to give up the copy
	// that owns a zone's state. Any other would open blank, and never be saved.
	// A private instance waits in the same way, since a second copy would split
	// its players.
	ErrZoneMoving = errors.New("the zone is between two game servers")
	// ErrInstanceFull means that a private instance is at its zone's cap.
	ErrInstanceFull = errors.New("the private instance is full")
	// ErrNoCopy means that the copy that was asked for is not open.
	ErrNoCopy = errors.New("the zone has no such copy")
)

// A Request asks where one more player of a zone should go.
type Request struct {
	Zone string
	// Instance is empty for a public zone, or else the key of a private copy.
	Instance string
	// Capacity is the zone's player cap.
	Capacity int
	// Full lists the asking node's own copies that it knows to be full, which
	// is fresher than their last heartbeat.
	Full []int64
	// Newcomer is set for a player who travels there. A private instance refuses only
	// those at its cap: one who was saved in it has nowhere else to go.
	Newcomer bool
	// Number, unless 0, asks for the copy with that number however full it is, and adds none.
	Number int
}

// A Copy is one running instance of a zone.
type Copy struct {
	ID int64
	// Number counts a zone's copies from 1.
	Number int
	Node   Peer
}

// Place returns a copy of the zone that has room, and adds one on the least
// loaded node if there is none. The player already has a place on the asking
// node, so that node counts as having room unless it is draining.
//
// A private instance has one copy, whose node takes its players however full it is.
func (n *Node) Place(ctx context.Context, req Request) (Copy, error) {
	var placed Copy
	err := Transact(ctx, n.pool, func(tx pgx.Tx) error {
		q := store.New(tx)
		if err := q.LockWorld(ctx, n.spec.World); err != nil {
			return err
		}
		peers, err := listPeers(ctx, q, n.spec.World)
		if err != nil {
			return err
		}
		copies, err := n.listCopies(ctx, q, req, peers)
		if err != nil {
			return err
		}
		var found bool
		if req.Number != 0 {
			if placed, found = firstCopy(copies, peers, func(c store.ListCopiesOfZoneRow) bool { return int(c.Number) == req.Number }); !found {
				return ErrNoCopy
			}
			return nil
		}
		if req.Instance != "" && len(copies) > 0 {
			placed, err = n.joinInstance(ctx, q, req, copies[0], peers)
			return err
		}
		moving := len(copies) > 0 && copies[0].Number == 1 &&
			!slices.ContainsFunc(peers, func(p Peer) bool { return p.ID == copies[0].NodeID })
		peers = PreferContent(slices.DeleteFunc(peers, func(p Peer) bool { return p.Room == 0 && p.ID != n.ID }), n.spec.Content)

		// Its own copies come first. Other nodes' counts are as old as their heartbeat, so
		// a player whom one has sent here for want of room would be sent straight back.
		placed, found = firstCopy(copies, peers, func(c store.ListCopiesOfZoneRow) bool {
			return c.NodeID == n.ID && !slices.Contains(req.Full, c.ID)
		})
		if !found {
			placed, found = firstCopy(copies, peers, func(c store.ListCopiesOfZoneRow) bool { return c.NodeID != n.ID && c.Players < c.Capacity })
		}
		switch {
		case found:
			return q.WantZoneCopy(ctx, placed.ID)
		case len(peers) == 0:
			return ErrNoRoom
		case moving:
			return ErrZoneMoving
		}
		placed = Copy{Number: freeNumber(copies), Node: peers[0]}
		placed.ID, err = q.AddZoneCopy(ctx, store.AddZoneCopyParams{
			World: n.spec.World, Zone: req.Zone, Instance: req.Instance,
			Number: int32(placed.Number), NodeID: placed.Node.ID, Capacity: int32(req.Capacity),
		})
		return err
	})
	if err != nil {
		return Copy{}, fmt.Errorf("place zone %q: %w", req.Zone, err)
	}
	return placed, nil
}

// listCopies returns a zone's copies by number. It does not wait for a reaper to remove
// one that was locked when its node went.
func (n *Node) listCopies(ctx context.Context, q *store.Queries, req Request, peers []Peer) ([]store.ListCopiesOfZoneRow, error) {
	zone := store.ListCopiesOfZoneParams{World: n.spec.World, Zone: req.Zone, Instance: req.Instance}
	copies, err := q.ListCopiesOfZone(ctx, zone)
	suspect := slices.ContainsFunc(copies, func(c store.ListCopiesOfZoneRow) bool {
		return !slices.ContainsFunc(peers, func(p Peer) bool { return p.ID == c.NodeID })
	})
	if err != nil || !suspect {
		return copies, err
	}
	if _, err := q.RemoveAbandonedCopies(ctx); err != nil {
		return nil, err
	}
	return q.ListCopiesOfZone(ctx, zone)
}

// joinInstance returns the one copy of a private instance, if the player can go there.
func (n *Node) joinInstance(ctx context.Context, q *store.Queries, req Request, c store.ListCopiesOfZoneRow, peers []Peer) (Copy, error) {
	peers = slices.DeleteFunc(peers, func(p Peer) bool { return p.Room == 0 && p.ID != n.ID && p.ID != c.NodeID })
	placed, found := firstCopy([]store.ListCopiesOfZoneRow{c}, PreferContent(peers, n.spec.Content), func(store.ListCopiesOfZoneRow) bool { return true })
	switch {
	case !found:
		return placed, ErrZoneMoving
	case req.Newcomer && c.NodeID != n.ID && c.Players >= c.Capacity: // the asking node has counted its own
		return placed, ErrInstanceFull
	case placed.Node.Room == 0 && c.NodeID != n.ID:
		// If its node filled up before anybody came, let the copy lapse and open elsewhere.
		return placed, nil
	}
	return placed, q.WantZoneCopy(ctx, placed.ID)
}

// PlaceFirst adds the first copy of a public zone on this node, if no node has it.
// Only that copy has the zone's state, so the others must not stand in for it for
// longer than they have to.
func (n *Node) PlaceFirst(ctx context.Context, zone string, capacity int) (placed Copy, added bool, err error) {
	if exists, err := n.queries.FirstCopyExists(ctx, n.spec.World, zone); err != nil || exists {
		return placed, false, err
	}
	err = Transact(ctx, n.pool, func(tx pgx.Tx) error {
		q := store.New(tx)
		if err := q.LockWorld(ctx, n.spec.World); err != nil {
			return err
		}
		exists, err := q.FirstCopyExists(ctx, n.spec.World, zone)
		if added = err == nil && !exists; added {
			placed = Copy{Number: 1, Node: Peer{ID: n.ID}}
			placed.ID, err = q.AddZoneCopy(ctx, store.AddZoneCopyParams{World: n.spec.World, Zone: zone, Number: 1, NodeID: n.ID, Capacity: int32(capacity)})
		}
		return err
	})
	return placed, added, err
}

// firstCopy returns the lowest-numbered copy that runs on one of peers and has
// room. Filling the low numbers first lets the high ones empty and close.
func firstCopy(copies []store.ListCopiesOfZoneRow, peers []Peer, hasRoom func(store.ListCopiesOfZoneRow) bool) (Copy, bool) {
	for _, c := range copies {
		at := slices.IndexFunc(peers, func(p Peer) bool { return p.ID == c.NodeID })
		if at >= 0 && hasRoom(c) {
			return Copy{ID: c.ID, Number: int(c.Number), Node: peers[at]}, true
		}
	}
	return Copy{}, false
}

// freeNumber returns the lowest number that the sorted copies do not use.
func freeNumber(copies []store.ListCopiesOfZoneRow) int {
	for i, c := range copies {
		if int(c.Number) != i+1 {
			return i + 1
		}
	}
	return len(copies) + 1
}

// Vacate gives up a copy, so that the next player opens the zone anew.
func (n *Node) Vacate(ctx context.Context, copyID int64) error {
	err := TryTransact(ctx, n.saves, func(tx pgx.Tx) error { return store.New(tx).RemoveZoneCopy(ctx, copyID) })
	if err != nil {
		return fmt.Errorf("give up zone copy %d: %w", copyID, err)
	}
	return nil
}

// LoadZone returns a zone's saved state, or nil if it has none.
func (n *Node) LoadZone(ctx context.Context, zone string) ([]byte, error) {
	state, err := n.queries.LoadZoneState(ctx, n.spec.World, zone)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return nil, fmt.Errorf("load zone %q: %w", zone, err)
	}
	return state, nil
}

// zoneLockWait is short because the characters' saves wait for the same connection,
// and a locked table costs them that much for each zone.
const zoneLockWait = 20 * time.Millisecond

// SaveZone stores the state of a zone's first copy. It fails with [ErrFenced]
// once the copy has been vacated or its node reaped, and with [ErrLocked].
func (n *Node) SaveZone(ctx context.Context, copyID int64, state []byte) error {
	err := transactWithin(ctx, n.saves, zoneLockWait, func(tx pgx.Tx) error {
		saved, err := store.New(tx).SaveZoneState(ctx, state, copyID)
		if err == nil && saved == 0 {
			return ErrFenced
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("save zone copy %d: %w", copyID, err)
	}
	return nil
}
