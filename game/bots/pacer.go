package bots

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

var processStart = time.Now()

// UntilStep returns the time to the next step of a client whose steps fall at
// phase. Real players' phases are random.
func UntilStep(phase time.Duration) time.Duration {
	return movement.Step - (time.Since(processStart)+phase)%movement.Step
}

// A pacer steps the clients of a crowd, on one goroutine for each millisecond of a
// step. A goroutine for each client would cost a tenth of the crowd's time.
type pacer struct {
	phases  [movement.Step / time.Millisecond]phase
	running sync.WaitGroup
}

// A phase is the clients that step in one millisecond.
type phase struct {
	mu      sync.Mutex
	clients []*Client
}

// start steps clients until stop is called. All of them must be closed by then.
func (p *pacer) start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	for i := range p.phases {
		p.running.Go(func() {
			for ctx.Err() == nil {
				time.Sleep(UntilStep(time.Duration(i) * time.Millisecond))
				p.phases[i].step()
			}
		})
	}
	return func() {
		cancel()
		p.running.Wait()
	}
}

// add has c stepped at a random phase until it ends.
func (p *pacer) add(c *Client) {
	c.running.Add(1)
	at := &p.phases[rand.IntN(len(p.phases))]
	at.mu.Lock()
	defer at.mu.Unlock()
	at.clients = append(at.clients, c)
}

func (p *phase) step() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clients = slices.DeleteFunc(p.clients, func(c *Client) bool {
		ended := c.ctx.Err() != nil
		if ended {
			c.running.Done()
		}
		return ended
	})
	for _, c := range p.clients {
		c.step()
	}
}
