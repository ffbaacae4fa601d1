package backend

import (
	"context"
	"time"
)

// MessageSetup is the other side of a game.Setup, for messages.
type MessageSetup interface {
	Message(name string, keep time.Duration, handle func(player any, payload []byte) error) SendMessage
}

// SendMessage stores a message for each character. db is a game.Querier, or nil.
type SendMessage func(ctx context.Context, db any, payload []byte, to []int64) error

// JobSetup is the other side of a game.Setup, for jobs.
type JobSetup interface {
	Job(name string, run RunJob) ScheduleJob
	Repeat(name string, interval time.Duration, run RunJob)
}

// RunJob makes one attempt at a job.
type RunJob func(ctx context.Context, run JobRun, payload []byte) error

// ScheduleJob stores a job. db is a game.Querier, or nil.
type ScheduleJob func(ctx context.Context, db any, at time.Time, payload []byte) error

// A JobRun is a game.JobRun.
type JobRun struct {
	Key     string
	Time    time.Time
	Attempt int
}
