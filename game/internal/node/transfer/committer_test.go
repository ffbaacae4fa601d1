package transfer

import (
	"errors"
	"log/slog"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

func TestNothingIsCommittedWithoutTheLease(t *testing.T) {
	c := &Committer{Tasks: task.NewGroup(t.Context(), slog.New(slog.DiscardHandler)), Metrics: metrics.New()}
	c.Tasks.LeaseHeld = func() bool { return false }
	failure := make(chan error)
	c.Transfer(ledger.Transfer{Reason: "test"}, func(_ ledger.Receipt, err error) { failure <- err })
	if err := <-failure; !errors.Is(err, game.ErrUnavailable) {
		t.Errorf("the zone is told %v", err)
	}
}
