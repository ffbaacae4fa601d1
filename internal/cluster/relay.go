package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

// ErrNoNode means that no running node has an address.
var ErrNoNode = errors.New("no game server is running at this address")

// A RelayTarget is how the portal reaches a node, for a player who cannot.
type RelayTarget struct {
	Name string
	// Addr is HOST:PORT.
	Addr string
	// Certificate is that of the node's [Endpoint].
	Certificate string
}

// FindRelayTarget returns the running node that clients know by this host and port, or
// [ErrNoNode]. One that is draining counts, since its players may still resume there.
func FindRelayTarget(ctx context.Context, db store.DBTX, host string, port uint16) (RelayTarget, error) {
	row, err := store.New(db).FindNodeAt(ctx, host, int32(port))
	if errors.Is(err, pgx.ErrNoRows) {
		return RelayTarget{}, ErrNoNode
	} else if err != nil {
		return RelayTarget{}, fmt.Errorf("look a node up by its address: %w", err)
	}
	public := net.JoinHostPort(host, strconv.Itoa(int(port)))
	return RelayTarget{Name: row.Name, Addr: cmp.Or(row.PrivateAddr, public), Certificate: row.Certificate}, nil
}
