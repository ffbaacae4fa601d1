package staff

import (
	"log/slog"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/game/internal/test/porttest"
)

func TestAKickClosesOnlyThatCharactersSession(t *testing.T) {
	sessions := &session.Manager{Tasks: task.NewGroup(t.Context(), slog.New(slog.DiscardHandler)), Metrics: metrics.New()}
	defer func() { sessions.Close()() }()
	kicked, other := sessions.New(porttest.Conn(t)), sessions.New(porttest.Conn(t))
	for i, s := range []*session.Session{kicked, other} {
		s.Token.CharacterID = int64(1 + i)
		sessions.Start(s, func() { <-s.Closing() })
	}

	got := handlers["kick"].run(&job{Runner: &Runner{Sessions: sessions}}, []byte(`{"character_id": 1}`))
	if got.Affected != 1 || kicked.Open() || !other.Open() {
		t.Errorf("the answer is %+v; still open: %v and %v", got, kicked.Open(), other.Open())
	}
}
