package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

func TestAPanickingPartRestartsWithBackoffWhileOthersRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		s := newSupervisor(slog.New(slog.NewTextHandler(&log, nil)), prometheus.NewRegistry())
		begin := time.Now()
		var webStarts int
		var gameStarts []time.Duration
		s.start("web", func(ctx context.Context) error {
			webStarts++
			<-ctx.Done()
			return ctx.Err()
		})
		s.start("game", func(ctx context.Context) error {
			switch gameStarts = append(gameStarts, time.Since(begin)); len(gameStarts) {
			case 1:
				panic("the zone is on fire")
			case 2:
				return fmt.Errorf("a query: %w", context.DeadlineExceeded)
			}
			<-ctx.Done()
			return nil
		})
		time.Sleep(time.Minute)
		if err := s.stop(); err != nil {
			t.Error(err)
		}
		if webStarts != 1 || len(gameStarts) != 3 || gameStarts[1] != 0 || gameStarts[2] < restartBackoff {
			t.Errorf("web started %d times, and game at %v", webStarts, gameStarts)
		}
		if !strings.Contains(log.String(), "the zone is on fire") || !strings.Contains(log.String(), "supervise_test.go") {
			t.Errorf("the log lacks the panic or its stack:\n%s", &log)
		}
	})
}

func TestPartsStopInReverseAndReportFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSupervisor(slog.New(slog.DiscardHandler), prometheus.NewRegistry())
		unsaved := errors.New("3 characters were not saved")
		var stopped []string
		s.start("bus", func(ctx context.Context) error {
			<-ctx.Done()
			stopped = append(stopped, "bus")
			return ctx.Err()
		})
		s.start("game", func(ctx context.Context) error {
			<-ctx.Done()
			time.Sleep(20 * time.Second)
			stopped = append(stopped, "game")
			return unsaved
		})
		synctest.Wait()
		if err := s.stop(); !errors.Is(err, unsaved) || !slices.Equal(stopped, []string{"game", "bus"}) {
			t.Errorf("stopped %v with %v", stopped, err)
		}
	})
}
