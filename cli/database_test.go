package cli

import (
	"context"
	"errors"
	"log/slog"
	"testing"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestAnInterruptIsNotBlamedOnTheDatabase(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	a := &app{log: slog.New(slog.DiscardHandler)}
	if _, err := a.connect(ctx, config.Database{DatabaseURL: dbtest.EmptyURL(t)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
