package session

import (
	"log/slog"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/game/internal/test/porttest"
)

func TestOnlyATicketThatIsStillGoodEndsASession(t *testing.T) {
	m := &Manager{Tasks: task.NewGroup(t.Context(), slog.New(slog.DiscardHandler)), Metrics: metrics.New()}
	s := m.New(porttest.Conn(t))
	m.Start(s, func() { <-s.Closing() })

	s.decideTicket("timed out", false)
	if s.Yield("timed out"); !s.Open() {
		t.Fatal("a revoked ticket took the character")
	}
	s.Yield("good")
	if <-s.Done(); s.why != reason.Moved || len(m.All()) != 0 {
		t.Errorf("it ended with %v, and %d are listed", s.why, len(m.All()))
	}
}
