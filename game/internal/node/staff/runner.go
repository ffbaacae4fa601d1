// Package staff carries out what staff ask of the running game, such as a kick or a
// restart. Each kind of command is one file, which names its handler in init.
package staff

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/clips"
	"github.com/waystone-mmo/waystone/game/internal/node/drain"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/save"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// pollEvery is how often a node looks for commands unprompted, which is how they
// arrive while NOTIFY does not: behind a pooler, or after a cut connection.
const pollEvery = 500 * time.Millisecond

// A Runner carries out the commands for one node.
type Runner struct {
	Tasks    *task.Group
	Pool     *pgxpool.Pool
	NodeID   int64
	Rooms    *room.Manager
	Sessions *session.Manager
	Saver    *save.Saver
	Drainer  *drain.Drainer
	Cutter   *clips.Cutter
	// Restart stops the node and starts another.
	Restart func()

	countdown countdown
	// applied has the ids of the unanswered edits that may have changed a player.
	applied sync.Map
	offline sync.Mutex
}

// A job is one command that a node is carrying out.
type job struct {
	*Runner
	id int64
	// noAnswer is set by a handler that has answered the command, or given it back.
	noAnswer bool
	// answered is closed when the answer has been stored.
	answered chan struct{}
}

// A timing says where a command runs.
type timing int

const (
	inOrder      timing = iota // after the commands before it; it must not wait
	inBackground               // on a goroutine of its own
)

type handler struct {
	timing timing
	run    func(j *job, arguments []byte) command.Answer
}

// handlers has each kind of command. It does not change after initialization.
var handlers = map[string]handler{}

// handle makes run the handler of commands of type C.
func handle[C command.Command](when timing, run func(*job, C) command.Answer) {
	handlers[(*new(C)).Kind()] = handler{when, func(j *job, arguments []byte) command.Answer {
		var cmd C
		if err := json.Unmarshal(arguments, &cmd); err != nil {
			return answer(0, fmt.Errorf("read the command %q: %w", cmd.Kind(), err))
		}
		return run(j, cmd)
	}}
}

// Run carries out each of the node's commands once, starting them in order.
func (r *Runner) Run() {
	wake := make(chan struct{}, 1)
	notify := func(string) {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
	r.Tasks.Go(func() { postgres.Listen(r.Tasks.Context, r.Pool, command.Channel, notify) })
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()

	// A command is busy from its start until its answer has been stored. The lock
	// spans each look at the table, so none can finish between the look and the
	// check, and be started again.
	var mu sync.Mutex
	busy := map[int64]bool{}
	for {
		select {
		case <-wake:
		case <-poll.C:
		case <-r.Tasks.Context.Done():
			return
		}
		mu.Lock()
		for _, order := range r.waiting() {
			if busy[order.ID] {
				continue
			}
			busy[order.ID] = true
			finish := r.begin(order)
			r.Tasks.Go(func() {
				finish()
				mu.Lock()
				defer mu.Unlock()
				delete(busy, order.ID)
				notify("") // another edit of the same character may be waiting
			})
		}
		mu.Unlock()
	}
}

func (r *Runner) waiting() (orders []command.Order) {
	err := r.Tasks.Try(func(ctx context.Context) (err error) {
		orders, err = command.Waiting(ctx, r.Pool, r.NodeID)
		return err
	})
	if err != nil {
		r.Tasks.Log.Debug("look for commands", "error", err) // the heartbeat reports an outage
	}
	return orders
}

// begin runs a command that must keep its order, and returns the rest: running any
// other, and storing the answer.
func (r *Runner) begin(order command.Order) (finish func()) {
	j := &job{Runner: r, id: order.ID, answered: make(chan struct{})}
	var result command.Answer
	h, known := handlers[order.Kind]
	if !known { // it comes from a newer release, in the middle of a rolling upgrade
		result = answer(0, fmt.Errorf("this server is too old for the command %q", order.Kind))
	} else if h.timing == inOrder {
		result = h.run(j, order.Arguments)
	}
	return func() {
		defer close(j.answered)
		if h.timing == inBackground {
			result = h.run(j, order.Arguments)
		}
		if j.noAnswer {
			return
		}
		// If the node stops first, the command is reported as lost.
		if r.Tasks.Retry(func(ctx context.Context) error { return command.Reply(ctx, r.Pool, j.id, r.NodeID, result) }) == nil {
			r.applied.Delete(j.id)
		}
	}
}

// Close gives back the edits that a node which has stopped did not get to.
func (r *Runner) Close(ctx context.Context) error {
	orders, err := command.Waiting(ctx, r.Pool, r.NodeID)
	for _, order := range orders {
		if _, applied := r.applied.Load(order.ID); err == nil && !applied && order.Kind == (command.Edit{}).Kind() {
			err = command.Requeue(ctx, r.Pool, order.ID, r.NodeID)
		}
	}
	return err
}

// answer turns a count and an error into an answer for staff.
func answer(affected int, err error) command.Answer {
	if err == nil {
		return command.Answer{Affected: affected}
	}
	sentence := strings.TrimSuffix(game.CleanText(err.Error()), ".") + "."
	first, size := utf8.DecodeRuneInString(sentence)
	return command.Answer{Affected: affected, Failure: string(unicode.ToUpper(first)) + sentence[size:]}
}
