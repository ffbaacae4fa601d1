package bots

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/time/rate"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// maxJoining is how many bots may be joining at once.
const maxJoining = 256

// A crowd is one run of a [Plan].
type crowd struct {
	plan     *Plan
	portal   *Portal
	bots     []*bot
	pacer    pacer
	meter    meter
	rejoins  atomic.Int64
	progress io.Writer

	mu     sync.Mutex
	relays map[string]*netsim.Relay // by node
}

// Run plays a plan against the installation that uses pool's database and this
// content, and writes its progress, a line at a time. If ctx ends while it is
// measuring, it returns the report so far along with the error.
func Run(ctx context.Context, pool *pgxpool.Pool, files fs.FS, plan Plan, progress io.Writer) (report Report, err error) {
	if err := plan.Validate(); err != nil {
		return report, err
	}
	within, err := chooseArea(files, plan.Zone, plan.Crowd)
	if err != nil {
		return report, err
	}
	if err := checkRunning(ctx, pool, plan.World); err != nil {
		return report, err
	}
	positions, err := within.positions(plan.Count)
	if err != nil {
		return report, err
	}
	c := &crowd{plan: &plan, progress: progress, relays: map[string]*netsim.Relay{}}
	if c.portal, err = NewPortal(ctx, pool); err != nil {
		return report, err
	}
	fmt.Fprintf(progress, "Making %d accounts\n", plan.Count)
	ids, err := c.portal.enrolIn(ctx, plan.World, within.zone.ID, int32(within.content.Levels.MaxHealth(1)), plan.Count, positions)
	if err != nil {
		return report, err
	}
	for _, id := range ids {
		c.bots = append(c.bots, &bot{id: id, options: c.options(within)})
	}
	defer c.pacer.start()()
	defer func() {
		c.leave()
		if plan.RemoveAccounts {
			err = errors.Join(err, c.portal.Remove(context.WithoutCancel(ctx), ids))
		}
	}()

	began := time.Now()
	if err := c.join(ctx); err != nil {
		return report, err
	}
	joining := time.Since(began)
	report, err = c.measure(ctx)
	report.JoinSeconds = joining.Seconds()
	return report, err
}

// checkRunning saves making thousands of accounts that could not join.
func checkRunning(ctx context.Context, pool *pgxpool.Pool, name string) error {
	worlds, err := cluster.Worlds(ctx, pool)
	if err != nil {
		return err
	}
	for _, world := range worlds {
		if world.Online && (name == "" || name == world.Name) {
			return nil
		}
	}
	return fmt.Errorf(`%w: start "waystone serve" first, with the same data folder or DATABASE_URL`, cluster.ErrNoServer)
}

func (c *crowd) options(within area) Options {
	options := Options{
		Transport: c.plan.Transport,
		OnCall:    func(Call) {}, // decoded, but not kept
		pilot:     newPilot(c.plan, within, &c.meter).step,
		pacer:     &c.pacer,
		predictIn: within.content,
	}
	if c.plan.impaired() {
		options.Via = c.relayTo
	}
	if c.plan.Resume {
		options.Resume, options.Silence = c.portal.Resume, 5*time.Second
	}
	return options
}

func (c *crowd) relayTo(node string) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.relays[node] == nil {
		relay, err := netsim.NewRelay(node, c.plan.conditions(), rand.Uint64())
		if err != nil {
			return "", err
		}
		c.relays[node] = relay
	}
	return c.relays[node].Addr().String(), nil
}

// join returns when every bot is in or has given up. It fails if none is in.
func (c *crowd) join(ctx context.Context) error {
	defer c.everySecond(func(playing, out int) string {
		return fmt.Sprintf("Joining: %d of %d in, %d failed", playing, len(c.bots), out)
	})()
	limiter, seats := rate.NewLimiter(rate.Limit(c.plan.Rate), 1+int(c.plan.Rate/50)), make(chan struct{}, maxJoining)
	// Once one bot has timed out the server is full, and the rest try
	// just once, rather than each waiting as long again.
	var full atomic.Bool
	var joins sync.WaitGroup
	for _, b := range c.bots {
		if limiter.Wait(ctx) != nil {
			break
		}
		seats <- struct{}{}
		b.options.Patient = !full.Load()
		joins.Go(func() {
			if !b.join(ctx, c.portal) {
				full.Store(true)
			}
			<-seats
		})
	}
	joins.Wait()
	if playing, _ := c.count(); playing == 0 && ctx.Err() == nil {
		_, err := c.bots[0].status()
		return fmt.Errorf("no bot could join: %w", err)
	}
	return ctx.Err()
}

func (c *crowd) measure(ctx context.Context) (Report, error) {
	// The last to join are still being introduced to their neighbours.
	if c.plan.Crowd > 0 {
		sleep(ctx, 2*time.Second)
	}
	before := make([]Stats, len(c.bots))
	for i, b := range c.bots {
		before[i] = b.totals()
	}
	began := time.Now()
	c.meter.on.Store(true)
	fmt.Fprintf(c.progress, "Measuring for %v\n", c.plan.Duration)
	defer c.everySecond(func(playing, out int) string {
		return fmt.Sprintf("%v of %v: %d playing, %d out, world age p99 %d ms",
			time.Since(began).Round(time.Second), c.plan.Duration, playing, out, c.meter.worldAge.quantile(0.99))
	})()

	churning, stop := context.WithCancel(context.WithoutCancel(ctx)) // a join cut short would count as a drop
	var churn sync.WaitGroup
	defer churn.Wait()
	defer stop()
	if c.plan.Churn > 0 {
		churn.Go(func() { c.churn(churning, &churn) })
	}
	sleep(ctx, c.plan.Duration)
	c.meter.on.Store(false)
	return c.report(before, time.Since(began)), ctx.Err()
}

func (c *crowd) churn(ctx context.Context, joins *sync.WaitGroup) {
	limiter := rate.NewLimiter(rate.Limit(c.plan.Churn), 1)
	for limiter.Wait(ctx) == nil {
		b := c.bots[rand.IntN(len(c.bots))]
		joins.Go(func() {
			if b.leave() {
				b.join(ctx, c.portal)
				c.rejoins.Add(1)
			}
		})
	}
}

func (c *crowd) leave() {
	var leaving sync.WaitGroup
	for _, b := range c.bots {
		leaving.Go(func() { b.leave() })
	}
	leaving.Wait()
	for _, relay := range c.relays {
		time.Sleep(c.plan.Delay + c.plan.Jitter + 50*time.Millisecond) // for the goodbyes to get through
		relay.Close()
	}
}

func (c *crowd) count() (playing, out int) {
	for _, b := range c.bots {
		switch joined, err := b.status(); {
		case err != nil:
			out++
		case joined:
			playing++
		}
	}
	return playing, out
}

// everySecond writes lines of progress until stop is called.
func (c *crowd) everySecond(line func(playing, out int) string) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var writer sync.WaitGroup
	writer.Go(func() {
		for sleep(ctx, time.Second) {
			fmt.Fprintln(c.progress, line(c.count()))
		}
	})
	return func() {
		cancel()
		writer.Wait()
	}
}
