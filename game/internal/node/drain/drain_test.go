package drain

import (
	"context"
	"errors"
	"log/slog"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

type peers []cluster.Peer

func (p peers) Peers(context.Context) ([]cluster.Peer, error) { return p, nil }
func (peers) MarkDraining(context.Context) error              { return nil }

func TestADrainBeginsOnlyIfAnotherNodeHasRoom(t *testing.T) {
	for places, want := range []error{ErrAlone, nil} {
		vacated := false
		d := &Drainer{
			Tasks: task.NewGroup(t.Context(), slog.New(slog.DiscardHandler)), Cluster: peers{{Room: places}}, Sessions: &session.Manager{},
			SetPeers: func([]cluster.Peer) {}, VacateRooms: func() error { vacated = true; return nil },
		}
		if _, err := d.Drain(); !errors.Is(err, want) || d.Draining() != (want == nil) || vacated != (want == nil) {
			t.Errorf("with room for %d: %v, draining: %v, vacated: %v", places, err, d.Draining(), vacated)
		}
	}
}
