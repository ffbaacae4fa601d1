package task

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetryGoesOnUntilItSucceedsOrTheGroupStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, attempts, down := NewGroup(t.Context(), slog.New(slog.DiscardHandler)), 0, errors.New("the database is down")
		err := g.Retry(func(context.Context) error {
			if attempts++; attempts < 3 {
				return down
			}
			return nil
		})
		if err != nil || attempts != 3 {
			t.Errorf("after %d attempts: %v", attempts, err)
		}
		time.AfterFunc(time.Minute, g.Cancel)
		if err := g.Retry(func(context.Context) error { return down }); !errors.Is(err, down) || g.Healthy() {
			t.Errorf("after a stop: %v", err)
		}
	})
}
