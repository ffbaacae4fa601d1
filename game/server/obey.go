package server

import (
	"context"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// commandPoll is how often a node looks for commands unprompted, which is how
// they arrive while NOTIFY does not: behind a pooler, or after a cut connection.
const commandPoll = 500 * time.Millisecond

// obey carries out each of the node's commands once, starting them in order.
func (n *node) obey() {
	wake := make(chan struct{}, 1)
	n.spawn(func() {
		postgres.Listen(n.ctx, n.cfg.Pool, command.Channel, func(string) {
			select {
			case wake <- struct{}{}:
			default:
			}
		})
	})
	poll := time.NewTicker(commandPoll)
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
		case <-n.ctx.Done():
			return
		}
		mu.Lock()
		for _, order := range n.waitingCommands() {
			if busy[order.ID] {
				continue
			}
			busy[order.ID] = true
			finish := n.begin(order)
			n.spawn(func() {
				finish()
				mu.Lock()
				defer mu.Unlock()
				delete(busy, order.ID)
			})
		}
		mu.Unlock()
	}
}

func (n *node) waitingCommands() (orders []command.Order) {
	err := n.try(func(ctx context.Context) (err error) {
		orders, err = command.Waiting(ctx, n.cfg.Pool, n.member.ID)
		return err
	})
	if err != nil {
		n.log.Debug("look for commands", "error", err) // the heartbeat reports an outage
	}
	return orders
}

// begin does at once what of a command is quick, so that those keep their order,
// and returns the rest: whatever waits, and storing the answer.
func (n *node) begin(order command.Order) (finish func()) {
	quick := func(answer command.Answer) func() { return func() { n.answer(order.ID, answer) } }
	slow := func(work func() command.Answer) func() { return func() { n.answer(order.ID, work()) } }

	switch cmd := order.Command.(type) {
	case command.Kick:
		return quick(n.kick(cmd))
	case command.Broadcast:
		return quick(command.Answer{Affected: n.broadcast(cmd.Text)})
	case command.Maintenance:
		return quick(n.beginMaintenance(cmd))
	case command.Restart:
		stored := make(chan struct{})
		n.startCountdown(cmd, stored)
		return func() {
			n.answer(order.ID, command.Answer{})
			close(stored)
		}
	case command.CancelRestart:
		return quick(n.cancelCountdown())
	case command.Recheck:
		return slow(func() command.Answer { return n.recheck(cmd) })
	case command.Save:
		return slow(func() command.Answer { return outcome(n.saver.saveAll()) })
	case command.Drain:
		return slow(func() command.Answer { return outcome(n.drain()) })
	case command.Console:
		return slow(func() command.Answer { return n.console(cmd) })
	case command.Edit:
		return func() { n.edit(order.ID, cmd) }
	default:
		return quick(outcome(0, order.Err))
	}
}

func (n *node) answer(id int64, answer command.Answer) {
	// If the node stops first, the command is settled as lost.
	_ = n.insist(func(ctx context.Context) error { return command.Reply(ctx, n.cfg.Pool, id, n.member.ID, answer) })
}
