package movement

import (
	"encoding/binary"
	"fmt"
	"sync"
)

const (
	// Allowance is how many steps a player can save up while silent and spend
	// at once. It lets an honest client catch up after a stall, and it is all
	// that a client gains by sending too fast.
	Allowance = 10

	// queueSize bounds the inputs that wait. When it is full the oldest goes.
	queueSize = 16
	// At most maxBacklog inputs wait for a later tick, since each adds a step of
	// lag for as long as the client keeps sending.
	maxBacklog = 2
)

// An Inbox holds one player's inputs between the network and the tick. A body
// takes exactly one step for each input, whenever that arrives, which is why the
// client's prediction is exact. The zero value is ready to use.
type Inbox struct {
	mu      sync.Mutex
	first   uint8
	waiting uint8
	spent   uint8 // of the Allowance
	starved uint8 // ticks with no input, up to Allowance
	started bool  // whether newest is set
	heard   bool  // whether a payload has come since the last Advance
	newest  uint32
	applied uint32
	ack     Ack
	queue   [queueSize]numbered
}

type numbered struct {
	number uint32
	input  Input
}

// A Receipt is what a player's next snapshot needs from their [Inbox].
type Receipt struct {
	// Applied is the number of the last input that has moved the body.
	Applied uint32
	Ack     Ack
	// Heard is whether the client has sent anything since the last tick.
	Heard bool
}

// Receive takes the payload of an input RPC, and ignores the inputs that it has
// seen before. Any goroutine may call it.
func (b *Inbox) Receive(payload []byte) error {
	count := (len(payload) - headerSize) / inputSize
	if count < 0 || count > MaxRedundant || len(payload) != headerSize+count*inputSize {
		return fmt.Errorf("an input of %d bytes: want %d, and %d more for each of up to %d steps",
			len(payload), headerSize, inputSize, MaxRedundant)
	}
	ack := Ack{
		Epoch:   payload[0],
		Tick:    binary.LittleEndian.Uint32(payload[1:]),
		Earlier: binary.LittleEndian.Uint32(payload[5:]),
	}
	newest := binary.LittleEndian.Uint32(payload[9:])

	b.mu.Lock()
	defer b.mu.Unlock()
	b.heard = true
	fresh := count
	if b.started {
		ahead := int(int32(newest - b.newest))
		if ahead < 0 {
			return nil // overtaken by a later payload
		}
		fresh = min(count, ahead)
	}
	b.started, b.newest, b.ack = true, newest, ack
	for ; fresh > 0; fresh-- {
		in := payload[len(payload)-fresh*inputSize:]
		if b.waiting == queueSize {
			b.pop()
		}
		b.queue[(b.first+b.waiting)%queueSize] = numbered{newest - uint32(fresh-1), Input{
			X: int8(in[0]), Z: int8(in[1]), Yaw: binary.LittleEndian.Uint16(in[2:]), Buttons: Buttons(in[4]),
		}}
		b.waiting++
	}
	return nil
}

func (b *Inbox) pop() numbered {
	next := b.queue[b.first]
	b.first = (b.first + 1) % queueSize
	if b.waiting--; b.waiting == 0 {
		b.first = 0 // keeps to one cache line
	}
	return next
}

// Advance moves body by the inputs that are due. The zone calls it once a tick.
func (b *Inbox) Advance(body *Body, ground Ground) Receipt {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.spent > 0 {
		b.spent--
	}
	switch {
	case b.waiting > 0:
		b.starved = 0
		b.catchUp(body, ground)
	case b.starved < Allowance:
		b.starved++
	case body.Airborne:
		// Silence must not be a way to hover.
		*body = ground.Move(*body, Input{Yaw: PackYaw(body.Yaw)})
	}
	receipt := Receipt{Applied: b.applied, Ack: b.ack, Heard: b.heard}
	b.heard = false
	return receipt
}

func (b *Inbox) catchUp(body *Body, ground Ground) {
	// When inputs bunch up, one is kept back to fill the next gap, so that others
	// see an even walk through jitter and loss.
	steps := min(max(b.waiting-1, 1), Allowance-b.spent)
	b.spent += steps
	for b.waiting > steps+maxBacklog {
		b.pop()
	}
	for range steps {
		next := b.pop()
		*body, b.applied = ground.Move(*body, next.input), next.number
	}
}
