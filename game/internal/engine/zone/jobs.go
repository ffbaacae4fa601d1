package zone

import (
	"context"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// A Scheduler stores jobs. db may be nil.
type Scheduler interface {
	Schedule(ctx context.Context, db game.Querier, kind string, at time.Time, payload []byte) error
}

// A JobKind is a job that a plugin has registered.
type JobKind struct {
	// Interval is 0 unless the job repeats.
	Interval time.Duration
	// Run turns a panic into an error.
	Run backend.RunJob
}

var _ backend.JobSetup = (*setup)(nil)

func (s *setup) Job(name string, run backend.RunJob) backend.ScheduleJob {
	kind, server := s.addJob(name, 0, run), &server{rt: s.rt, plugin: s.plugin}
	return func(ctx context.Context, db any, at time.Time, payload []byte) error {
		scheduler := server.process().Scheduler
		if scheduler == nil {
			return postgres.ErrNoDatabase
		}
		tx, _ := db.(game.Querier)
		return scheduler.Schedule(ctx, tx, kind, at, payload)
	}
}

func (s *setup) Repeat(name string, interval time.Duration, run backend.RunJob) {
	if interval < time.Second {
		s.failf("the job %s repeats every %v, and the least is a second", name, interval)
	}
	s.addJob(name, interval, run)
}

func (s *setup) addJob(name string, interval time.Duration, run backend.RunJob) (kind string) {
	kind, o := s.plugin.ID+"."+name, s.owner("job "+name)
	s.failed(checkIdentifier("the job name", name))
	if _, taken := s.rt.jobs[kind]; taken {
		s.failf("the job %s is registered twice", kind)
	}
	s.rt.jobs[kind] = JobKind{interval, func(ctx context.Context, job backend.JobRun, payload []byte) error {
		return o.protect(func() error { return run(ctx, job, payload) })
	}}
	return kind
}

// Jobs returns the plugins' jobs, by kind. Do not change the map.
func (rt *Runtime) Jobs() map[string]JobKind { return rt.jobs }
