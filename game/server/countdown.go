package server

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/command"
)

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

func (c *countdown) end() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.at
}

// startCountdown restarts the node after cmd.After, but not before its answer is
// stored: a node that left without one would be reported as lost.
func (n *node) startCountdown(cmd command.Restart, stored <-chan struct{}) {
	ctx, cancel := context.WithCancel(n.ctx)
	at := time.Now().Add(cmd.After)
	n.countdown.replace(at, cancel)
	warn := func(left time.Duration) {
		text := fmt.Sprintf("The server restarts in %s.", spell(left))
		if cmd.Reason != "" {
			text += " " + cmd.Reason
		}
		n.broadcast(text)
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
	n.spawn(func() {
		for _, left := range warnings {
			if left >= cmd.After {
				continue
			}
			if !until(at.Add(-left)) {
				return
			}
			warn(left)
		}
		if <-stored; until(at) && ctx.Err() == nil {
			n.end(errRestart)
		}
	})
}

func (n *node) cancelCountdown() (answer command.Answer) {
	if n.countdown.replace(time.Time{}, nil) {
		n.broadcast("The restart is cancelled.")
		answer.Affected = 1
	}
	return answer
}

func spell(d time.Duration) string {
	count, unit := int(d.Round(time.Second)/time.Second), "second"
	if count >= 60 && count%60 == 0 {
		count, unit = count/60, "minute"
	}
	if count != 1 {
		unit += "s"
	}
	return fmt.Sprintf("%d %s", count, unit)
}
