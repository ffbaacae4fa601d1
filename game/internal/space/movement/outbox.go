package movement

import (
	"encoding/binary"
	"slices"
)

// The payload of the input RPC is an [Ack], the number of the newest input, and
// then the inputs, oldest first. docs/movement.md has the layout.
const (
	headerSize = 1 + 4 + 4 + 4
	inputSize  = 5

	// MaxRedundant is the most inputs in one payload. This many datagrams must
	// be lost in a row before a step is.
	MaxRedundant = 10
)

// An Ack tells the server which snapshots a client has applied. It rides with
// the inputs, to save a datagram.
type Ack struct {
	Epoch uint8
	// Tick is that of the newest snapshot, or 0 before the first.
	Tick uint32
	// Earlier has bit n set if the snapshot of Tick-1-n was applied too.
	Earlier uint32
}

// An Outbox numbers a client's inputs, and repeats each until the server has
// applied it. The zero value is ready to use.
type Outbox struct {
	recent  [MaxRedundant]Input
	newest  uint32
	pending int
}

// Push adds the input of the next step.
func (o *Outbox) Push(in Input) {
	copy(o.recent[:], o.recent[1:])
	o.recent[MaxRedundant-1] = in
	o.newest++
	o.pending = min(o.pending+1, MaxRedundant)
}

// Confirm notes that the server has applied the inputs up to this number.
func (o *Outbox) Confirm(applied uint32) {
	o.pending = int(min(uint32(o.pending), o.newest-applied))
}

// Pending returns how many inputs are still being repeated.
func (o *Outbox) Pending() int { return o.pending }

// Resting reports whether none of those inputs asks to go anywhere.
func (o *Outbox) Resting() bool {
	return !slices.ContainsFunc(o.recent[MaxRedundant-o.pending:], func(in Input) bool { return in.X != 0 || in.Z != 0 })
}

// Append appends the payload of an input RPC to dst.
func (o *Outbox) Append(dst []byte, ack Ack) []byte {
	dst = append(dst, ack.Epoch)
	dst = binary.LittleEndian.AppendUint32(dst, ack.Tick)
	dst = binary.LittleEndian.AppendUint32(dst, ack.Earlier)
	dst = binary.LittleEndian.AppendUint32(dst, o.newest)
	for _, in := range o.recent[MaxRedundant-o.pending:] {
		dst = append(dst, byte(in.X), byte(in.Z), byte(in.Yaw), byte(in.Yaw>>8), byte(in.Buttons))
	}
	return dst
}
