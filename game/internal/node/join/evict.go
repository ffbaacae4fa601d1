package join

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// busWait is how long a request over the bus gets to free a character, before it is
// made through the database too.
const busWait = 200 * time.Millisecond

const evictions gameinfo.Topic[command.Release] = "evictions"

// Subscribe answers other nodes' requests for characters, until cancel is called.
func (h *Handler) Subscribe() (cancel func()) { return evictions.Subscribe(h.Bus, h.Sessions.Release) }

// evict asks c's owner to save it and let go. A hand-over ends this way too: the old
// node keeps the player until the new one is ready and asks. The bus is the quick
// way, and a command the one that works while the bus is down.
func (j *joining) evict(ctx context.Context, c cluster.Character) error {
	request := command.Release{NodeID: c.Owner, CharacterID: c.ID, Fence: c.Fence}
	if token := j.session.Token; token.Fence != 0 {
		request.Ticket = token.ID
	}
	if c.Owner == j.Cluster.ID {
		j.Sessions.Release(request)
		j.session.TakeOver(j.Sessions.Holder(cluster.Lease{CharacterID: c.ID, Fence: c.Fence}))
		return nil
	}
	evictions.Publish(j.Bus, request)
	if request != j.request {
		j.request, j.requestedAt, j.queued = request, time.Now(), false
	}
	if j.queued || time.Since(j.requestedAt) < busWait {
		return nil
	}
	j.queued = true
	return cluster.Transact(ctx, j.Pool, func(tx pgx.Tx) error {
		_, err := command.Queue(ctx, tx, request)
		return err
	})
}
