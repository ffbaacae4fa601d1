package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/node/task"
)

const (
	// workers is how many jobs a node runs at once. They share its few connections
	// with joins and transfers.
	workers   = 2
	pollEvery = time.Second
	// timeLimit ends one attempt's context.
	timeLimit = 5 * time.Minute
)

// A Runner runs one node's share of the jobs.
type Runner struct {
	Tasks  *task.Group
	Queue  Queue
	NodeID int64
}

// Run runs jobs as they come due, until the node stops.
func (r Runner) Run() {
	if len(r.Queue.Kinds) == 0 || r.Tasks.Retry(r.Queue.ScheduleRepeating) != nil {
		return
	}
	var running []int64
	ended := make(chan int64, workers)
	for polls := time.Tick(pollEvery); ; {
		for len(running) < workers {
			job, found := r.claim(running)
			if !found {
				break
			}
			running = append(running, job.ID)
			r.Tasks.Detach(func() {
				defer func() { ended <- job.ID }()
				r.run(job)
			})
		}
		select {
		case id := <-ended:
			running = slices.DeleteFunc(running, func(other int64) bool { return other == id })
		case <-polls:
		case <-r.Tasks.Context.Done():
			r.await(ended, len(running))
			return
		}
	}
}

func (r Runner) claim(running []int64) (job Job, found bool) {
	if !r.Tasks.Healthy() {
		return job, false
	}
	err := r.Tasks.Try(func(ctx context.Context) (err error) {
		job, found, err = r.Queue.Claim(ctx, r.NodeID, running)
		return err
	})
	if err != nil {
		r.Tasks.Log.Debug("look for a job", "error", err)
	}
	return job, found
}

func (r Runner) run(job Job) {
	ctx, cancel := context.WithTimeout(r.Tasks.Context, timeLimit)
	defer cancel()
	failure := r.Queue.Run(ctx, job)
	if failure != nil {
		r.Tasks.Warn("a job failed, and will be tried again", "job", job.Kind, "attempt", job.Attempt(), "error", failure)
	}
	// If the node stops first, the job is free again once the node has left.
	_ = r.Tasks.Retry(func(ctx context.Context) error { return r.Queue.Finish(ctx, job, failure) })
}

// await gives the jobs time to notice that the node is stopping. One that does not
// must not keep it from restarting.
func (r Runner) await(ended <-chan int64, count int) {
	for deadline := time.After(task.QueryTimeout); count > 0; count-- {
		select {
		case <-ended:
		case <-deadline:
			r.Tasks.Log.Warn("a plugin's job did not return when its context ended")
			return
		}
	}
}
