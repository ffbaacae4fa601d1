package movement

import (
	"sync"
	"unsafe"
)

const (
	// Allowance is how many steps a player can save up while silent and spend
	// at once. It lets an honest client catch up after a stall, and it is all
	// that a client gains by sending too fast.
	Allowance = 10

	// queueSize bounds the inputs that wait, and the actions. When it is full the
	// oldest input goes, or the newest action.
	queueSize = 16
	// At most maxBacklog inputs wait for a later tick, since each adds a step of
	// lag for as long as the client keeps sending.
	maxBacklog = 2
	// A tick with no input is forgiven after this many that have one, so a client
	// that holds inputs back cannot slow its own time by more than a fifth.
	forgiveTicks = 4
)

// An Inbox holds one player's inputs between the network and the tick. A body
// takes exactly one step for each input, whenever that arrives, which is why the
// client's prediction is exact. The zero value is ready to use.
type Inbox struct {
	mu         sync.Mutex
	waiting    uint8
	spent      uint8 // of the Allowance
	starved    uint8 // forgiveTicks for each tick with no input, up to the Allowance
	started    bool  // whether newest is set
	heard      bool  // whether a payload has come since the last Take
	prediction Prediction
	newest     uint32
	applied    uint32
	ack        Ack
	actions    []*Action
	queue      [queueSize]numbered
}

// InboxInUse is how many bytes at the start of an [Inbox] are used unless inputs bunch up.
const InboxInUse = unsafe.Offsetof(Inbox{}.queue) + 2*unsafe.Sizeof(numbered{})

type numbered struct {
	Input  Input
	number uint32
	// Checksum is of the client's state after the step, if Checked.
	Checksum uint16
	Checked  bool
}

// A Due is a step to take.
type Due struct {
	numbered
	// Action, if not nil, comes before the step.
	Action *Action
}

// A Receipt is what a tick, and a player's next snapshot, need from their [Inbox].
type Receipt struct {
	// Applied is the number of the last input that has moved the body.
	Applied uint32
	Ack     Ack
	// Heard is whether the client has sent anything since the last tick.
	Heard bool
	// Idle asks for a step with no input: silence must not be a way to hover, or to
	// stop a timer.
	Idle bool
	// Waiting is how many inputs are kept for later ticks.
	Waiting    uint8
	Prediction Prediction
}

// Receive takes the payload of an input RPC, and ignores the inputs and actions
// that it has seen before. Any goroutine may call it.
func (b *Inbox) Receive(data []byte) error {
	var p payload
	if err := p.parse(data); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.heard = true
	fresh := p.count
	if b.started {
		if after(b.newest, p.newest) {
			return nil // overtaken by a later payload
		}
		fresh = min(fresh, int(p.newest-b.newest))
	}
	// Each payload has all the actions that are pending, so none is missed.
	for _, a := range p.actions {
		if (!b.started || after(a.ID, b.newest)) && len(b.actions) < queueSize {
			b.actions = append(b.actions, a)
		}
	}
	b.started, b.newest, b.ack, b.prediction = true, p.newest, p.ack, p.prediction
	for ; fresh > 0; fresh-- {
		if b.waiting == queueSize {
			b.pop()
		}
		b.queue[b.waiting] = numbered{
			p.inputs[p.count-fresh], p.newest - uint32(fresh-1), p.checksum, fresh == 1 && p.prediction == Predicted,
		}
		b.waiting++
	}
	return nil
}

// Newest returns the highest number that an input has had, and false before the first.
func (b *Inbox) Newest() (number uint32, started bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.newest, b.started
}

// pop moves the rest up, which for one or two is cheaper than the cache misses of a ring.
func (b *Inbox) pop() numbered {
	next := b.queue[0]
	if b.waiting--; b.waiting > 0 {
		copy(b.queue[:b.waiting], b.queue[1:])
	}
	return next
}

// Take appends the steps that are due to dst. The zone calls it once a tick.
func (b *Inbox) Take(dst []Due) ([]Due, Receipt) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.spent > 0 {
		b.spent--
	}
	idle := false
	switch {
	case b.waiting > 0:
		dst = b.catchUp(dst)
	case b.starved <= (Allowance-1)*forgiveTicks:
		b.starved += forgiveTicks
	default:
		idle = true
		b.spent++
	}
	receipt := Receipt{Applied: b.applied, Ack: b.ack, Heard: b.heard, Idle: idle, Waiting: b.waiting, Prediction: b.prediction}
	if !b.started {
		receipt.Prediction = Wanted
	}
	b.heard = false
	return dst, receipt
}

func (b *Inbox) catchUp(dst []Due) []Due {
	// When inputs bunch up, one is kept back to fill the next gap, so that others
	// see an even walk through jitter and loss.
	steps := min(max(b.waiting-1, 1), Allowance-b.spent)
	b.spent += steps
	b.starved -= min(b.starved, 1+(steps-1)*forgiveTicks)
	for b.waiting > steps+maxBacklog {
		b.pop()
	}
	for range steps {
		due := Due{numbered: b.pop()}
		// An action whose own input was lost or dropped goes with a later one.
		if len(b.actions) > 0 && !after(b.actions[0].ID, due.number) {
			due.Action, b.actions = b.actions[0], b.actions[1:]
		}
		dst, b.applied = append(dst, due), due.number
	}
	return dst
}
