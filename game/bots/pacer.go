package bots

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/movement"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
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
	for chunk := range slices.Chunk(p.clients, 16) {
		prefetchSteps(chunk)
		for _, c := range chunk {
			c.step()
		}
	}
}

// prefetchSteps starts to load what the clients' steps will need.
func prefetchSteps(clients []*Client) {
	eachLink := func(visit func(*link)) {
		for _, c := range clients {
			c.mu.Lock()
			if c.link != nil && c.link.view != nil {
				visit(c.link)
			}
			c.mu.Unlock()
		}
	}
	for _, c := range clients {
		prefetch.Value(c)
		prefetch.Value(c.options)
	}
	for _, c := range clients {
		c.mu.Lock()
		prefetch.Value(c.link)
		c.mu.Unlock()
	}
	eachLink(func(l *link) {
		prefetch.Value(l.conn)
		prefetch.Value(l.view)
	})
	eachLink(func(l *link) {
		l.conn.Prefetch()
		l.view.Prefetch()
	})
}
