package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/thejerf/suture/v4"
)

const (
	// A part restarts at once after a first failure. If it fails again while
	// that one is remembered, which fades by half every failureHalfLife, it
	// waits restartBackoff and up to half as long again.
	failureThreshold = 1.5
	failureHalfLife  = 30 * time.Second
	restartBackoff   = 2 * time.Second

	// stopTimeout covers a drain and the last save.
	stopTimeout = 45 * time.Second
)

// A supervisor keeps the parts of a process running. Each has a suture
// supervisor of its own, so one that backs off never delays another's restart,
// and they can stop in order.
type supervisor struct {
	log      *slog.Logger
	restarts *prometheus.CounterVec
	stops    []func() error
}

func newSupervisor(log *slog.Logger, metrics prometheus.Registerer) *supervisor {
	return &supervisor{log: log, restarts: promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "waystone_restarts_total",
		Help: "Times that a part of the process failed or panicked and was restarted.",
	}, []string{"part"})}
}

// start runs serve, and again whenever it returns or panics, until stop.
func (s *supervisor) start(name string, serve func(context.Context) error) {
	log, restarts := s.log.With("part", name), s.restarts.WithLabelValues(name)
	tree := suture.New(name, suture.Spec{
		FailureThreshold: failureThreshold,
		FailureDecay:     failureHalfLife.Seconds(),
		FailureBackoff:   restartBackoff,
		Timeout:          stopTimeout,
		EventHook: func(event suture.Event) {
			switch e := event.(type) {
			case suture.EventServicePanic:
				restarts.Inc()
				log.Error("panic; restarting", "panic", e.PanicMsg, "stack", e.Stacktrace, "at_once", e.Restarting)
			case suture.EventServiceTerminate:
				restarts.Inc()
				log.Error("failed; restarting", "error", e.Err, "at_once", e.Restarting)
			}
		},
	})
	p := &part{serve: serve, ended: make(chan error, 1)}
	tree.Add(p)
	ctx, cancel := context.WithCancel(context.Background())
	done := tree.ServeBackground(ctx)
	s.stops = append(s.stops, func() error {
		cancel()
		<-done
		if stuck, _ := tree.UnstoppedServiceReport(); len(stuck) > 0 {
			return fmt.Errorf("%s did not stop within %v", name, stopTimeout)
		}
		select {
		case err := <-p.ended:
			return fmt.Errorf("stop %s: %w", name, err)
		default:
			return nil
		}
	})
}

// stop stops the parts, the last started first, and reports what failed.
func (s *supervisor) stop() error {
	var errs []error
	for _, stop := range slices.Backward(s.stops) {
		errs = append(errs, stop())
	}
	s.stops = nil
	return errors.Join(errs...)
}

// A part is a [suture.Service] that remembers a failure to stop cleanly, such
// as a last save that did not commit.
type part struct {
	serve func(context.Context) error
	ended chan error
}

func (p *part) Serve(ctx context.Context) error {
	err := p.serve(ctx)
	if ctx.Err() == nil {
		// Not wrapped: suture takes a context's error, such as a query's
		// timeout, for a wish not to be restarted.
		return errors.New(fmt.Sprint(err))
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		p.ended <- err
	}
	return ctx.Err()
}
