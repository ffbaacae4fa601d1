// Package jobs runs plugins' scheduled jobs, each on one node.
//
// A job is a row that names the node which is running it. So the node's lease is the
// job's too: when the node is gone, any other takes the job. That needs no connection,
// clock or election beside those that the cluster has.
package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A failed job waits firstBackOff, and twice as long after each further failure.
const (
	firstBackOff   = time.Second
	longestBackOff = time.Hour
)

// A Queue is the table of jobs, as one process sees it. It is a zone.Scheduler.
type Queue struct {
	DB store.DBTX
	// Kinds are the jobs that the process's plugins run. The rest wait.
	Kinds map[string]zone.JobKind
	// Now, if not nil, replaces the database's clock.
	Now func() time.Time
}

// A Job is one that a node has claimed.
type Job struct {
	ID     int64
	Kind   string
	nodeID int64
	run    backend.JobRun
	value  []byte
}

// Attempt counts the times that the job has been claimed.
func (j Job) Attempt() int { return j.run.Attempt }

func (q Queue) now() *time.Time {
	if q.Now == nil {
		return nil
	}
	return new(q.Now())
}

// Schedule implements zone.Scheduler.
func (q Queue) Schedule(ctx context.Context, db game.Querier, kind string, at time.Time, payload []byte) error {
	err := store.New(cmp.Or[store.DBTX](db, q.DB)).ScheduleJob(ctx, store.ScheduleJobParams{Kind: kind, DueAt: at, Payload: payload})
	if err != nil {
		return fmt.Errorf("schedule the job %s: %w", kind, err)
	}
	return nil
}

// ScheduleRepeating gives each repeating job its row, unless another node has.
func (q Queue) ScheduleRepeating(ctx context.Context) error {
	for _, kind := range slices.Sorted(maps.Keys(q.Kinds)) {
		if interval := q.Kinds[kind].Interval; interval > 0 {
			err := store.New(q.DB).ScheduleRepeatingJob(ctx, store.ScheduleRepeatingJobParams{Kind: kind, Seconds: interval.Seconds(), Now: q.now()})
			if err != nil {
				return fmt.Errorf("schedule the job %s: %w", kind, err)
			}
		}
	}
	return nil
}

// Claim takes the job that has been due for longest, if there is one. running lists those
// that the node is at work on. Any other that names it was claimed without its hearing so.
func (q Queue) Claim(ctx context.Context, nodeID int64, running []int64) (_ Job, found bool, _ error) {
	row, err := store.New(q.DB).ClaimJob(ctx, store.ClaimJobParams{
		NodeID: nodeID, Kinds: slices.Collect(maps.Keys(q.Kinds)), Running: append([]int64{}, running...), Now: q.now(),
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return Job{}, false, nil
	} else if err != nil {
		return Job{}, false, fmt.Errorf("claim a job: %w", err)
	}
	run := backend.JobRun{Key: "job:" + row.Key, Time: row.Now, Attempt: int(row.Attempts)}
	return Job{ID: row.ID, Kind: row.Kind, nodeID: nodeID, run: run, value: row.Payload}, true, nil
}

// Run makes an attempt at a job, and returns the plugin's error.
func (q Queue) Run(ctx context.Context, job Job) error {
	return q.Kinds[job.Kind].Run(ctx, job.run, job.value)
}

// Finish records the result of Run. It is safe to repeat.
func (q Queue) Finish(ctx context.Context, job Job, failure error) (err error) {
	queries := store.New(q.DB)
	switch interval := q.Kinds[job.Kind].Interval; {
	case failure != nil:
		wait := min(firstBackOff<<min(job.run.Attempt-1, 20), longestBackOff, cmp.Or(interval, longestBackOff))
		err = queries.RetryJob(ctx, store.RetryJobParams{
			ID: job.ID, NodeID: job.nodeID, Seconds: wait.Seconds(), Failure: game.CleanText(failure.Error()), Now: q.now(),
		})
	case interval > 0:
		err = queries.RepeatJob(ctx, store.RepeatJobParams{ID: job.ID, NodeID: job.nodeID, Seconds: interval.Seconds(), Now: q.now()})
	default:
		err = queries.RemoveJob(ctx, job.ID)
	}
	if err != nil {
		return fmt.Errorf("record the result of the job %s: %w", job.Kind, err)
	}
	return nil
}
