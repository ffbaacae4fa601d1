package staff

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/command"
)

func init() {
	handle(inOrder, startCountdown)
	handle(inOrder, cancelCountdown)
}

// warnings are the times before a restart at which players are reminded of it.
var warnings = []time.Duration{
	30 * time.Minute, 15 * time.Minute, 10 * time.Minute, 5 * time.Minute, 2 * time.Minute, time.Minute,
	30 * time.Second, 10 * time.Second, 5 * time.Second,
}

// A countdown is a node's pending restart, if it has one.
type countdown struct {
	mu     sync.Mutex
	at     time.Time
	cancel context.CancelFunc
}

// replace ends the running countdown, reporting whether there was one, and
// records another. Zero values record none.
func (c *countdown) replace(at time.Time, cancel context.CancelFunc) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	running := c.cancel != nil
	if running {
		c.cancel()
	}
	c.at, c.cancel = at, cancel
	return running
}

// RestartAt returns when the node restarts, or zero.
func (r *Runner) RestartAt() time.Time {
	r.countdown.mu.Lock()
	defer r.countdown.mu.Unlock()
	return r.countdown.at
}

// startCountdown restarts the node after cmd.After, but not before its answer is
// stored: a node that left without one would be reported as lost.
func startCountdown(j *job, cmd command.Restart) command.Answer {
	ctx, cancel := context.WithCancel(j.Tasks.Context)
	at := time.Now().Add(cmd.After)
	j.countdown.replace(at, cancel)
	warn := func(left time.Duration) {
		text := fmt.Sprintf("The server restarts in %s.", inWords(left))
		if cmd.Reason != "" {
			text += " " + cmd.Reason
		}
		j.tellAll(text)
	}
	until := func(moment time.Time) bool {
		select {
		case <-time.After(time.Until(moment)):
			return true
		case <-ctx.Done():
			return false
		}
	}

	warn(cmd.After)
	j.Tasks.Go(func() {
		for _, left := range warnings {
			if left >= cmd.After {
				continue
			}
			if !until(at.Add(-left)) {
				return
			}
			warn(left)
		}
		if <-j.answered; until(at) && ctx.Err() == nil {
			j.Restart()
		}
	})
	return command.Answer{}
}

func cancelCountdown(j *job, _ command.CancelRestart) (result command.Answer) {
	if j.countdown.replace(time.Time{}, nil) {
		j.tellAll("The restart is cancelled.")
		result.Affected = 1
	}
	return result
}

func inWords(d time.Duration) string {
	count, unit := int(d.Round(time.Second)/time.Second), "second"
	if count >= 60 && count%60 == 0 {
		count, unit = count/60, "minute"
	}
	if count != 1 {
		unit += "s"
	}
	return fmt.Sprintf("%d %s", count, unit)
}
