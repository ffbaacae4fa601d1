package game

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// A Job is work that one game node does at a set time, outside any zone, given a
// value of type T. It is a row in the database until it has succeeded. If it fails,
// or its node dies, it runs again.
type Job[T any] struct {
	schedule backend.ScheduleJob
}

// A JobRun describes one attempt at a job.
type JobRun struct {
	// Key is the same in each attempt, and no other job has it. A node can die
	// between a job's commit and the note that it is done, so give this to
	// [Transact] or [Operation.Run], which then commits once.
	Key string
	// Time is when the attempt began, by the database's clock or gametest's.
	Time time.Time
	// Attempt counts from 1.
	Attempt int
}

// NewJob registers a kind of job. name is unique within the plugin. run may wait,
// and must return when ctx ends.
func NewJob[T any](s Setup, name string, run func(ctx context.Context, job JobRun, value T) error) Job[T] {
	return Job[T]{s.(backend.JobSetup).Job(name, func(ctx context.Context, job backend.JobRun, payload []byte) error {
		var value T
		if err := json.Unmarshal(payload, &value); err != nil {
			return fmt.Errorf("decode the job's %T: %w", value, err)
		}
		return run(ctx, JobRun(job), value)
	})}
}

// Schedule has the job run at a time, or as soon after it as a node runs. If db is a
// transaction, the job exists only if that commits. Otherwise db may be nil. A job
// cannot be cancelled: have it check whether it is still wanted.
func (j Job[T]) Schedule(ctx context.Context, db Querier, at time.Time, value T) error {
	payload, err := encodePayload(value)
	if err != nil {
		return err
	}
	return j.schedule(ctx, db, at, payload)
}

// Repeat registers a job that one node runs at each multiple of interval, which is
// at least a second: with 24 hours, at midnight UTC. The runs that were missed
// while no node ran are made up for by one.
func Repeat(s Setup, name string, interval time.Duration, run func(ctx context.Context, job JobRun) error) {
	s.(backend.JobSetup).Repeat(name, interval, func(ctx context.Context, job backend.JobRun, _ []byte) error {
		return run(ctx, JobRun(job))
	})
}
