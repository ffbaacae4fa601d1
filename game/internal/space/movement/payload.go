package movement

import "errors"

// MaxRedundant is the most inputs in one payload. This many datagrams must be lost
// in a row before a step is.
const MaxRedundant = 10

// An Ack tells the server which snapshots a client has applied. It rides with
// the inputs, to save a datagram.
type Ack struct {
	Epoch uint8
	// Tick is that of the newest snapshot, or 0 before the first.
	Tick uint32
	// Earlier has bit n set if the snapshot of Tick-1-n was applied too.
	Earlier uint32
}

// A Prediction is what a client knows of its own [State].
type Prediction uint8

// The kinds of [Prediction].
const (
	// Unpredicted is a client that has no use for its state.
	Unpredicted Prediction = iota
	// Wanted is one that waits for it.
	Wanted
	// Predicted is one that gives the checksum of it, after its newest input.
	Predicted
)

// A payload is the argument of the input RPC. docs/inputs.md has the layout.
type payload struct {
	ack        Ack
	newest     uint32
	prediction Prediction
	checksum   uint16
	count      int
	inputs     [MaxRedundant]Input // oldest first
	actions    []*Action           // likewise
}

// An input begins with its buttons, and with a bit for each part that differs from
// the input before. Walking straight on thus takes a byte a step.
const (
	allButtons = Sprint | Jump | Dash

	newDirection = 1 << (iota + 2)
	newYaw
	newRise
	newMoves
)

func (p *payload) append(dst []byte) []byte {
	dst = le.AppendUint32(le.AppendUint32(append(dst, p.ack.Epoch), p.ack.Tick), p.ack.Earlier)
	dst = append(le.AppendUint32(dst, p.newest), byte(p.count)|byte(p.prediction)<<4)
	if p.prediction == Predicted {
		dst = le.AppendUint16(dst, p.checksum)
	}
	var last Input
	for _, in := range p.inputs[:p.count] {
		dst, last = in.append(dst, last), in
	}
	for _, a := range p.actions {
		dst = a.append(dst)
	}
	return dst
}

func (in Input) append(dst []byte, last Input) []byte {
	head := byte(in.Buttons&allButtons) | bitIf(newDirection, in.X != last.X || in.Z != last.Z) |
		bitIf(newYaw, in.Yaw != last.Yaw) | bitIf(newRise, in.Y != last.Y) | bitIf(newMoves, in.Moves != last.Moves)
	dst = append(dst, head)
	if head&newDirection != 0 {
		dst = append(dst, byte(in.X), byte(in.Z))
	}
	if head&newYaw != 0 {
		dst = le.AppendUint16(dst, in.Yaw)
	}
	if head&newRise != 0 {
		dst = append(dst, byte(in.Y))
	}
	if head&newMoves != 0 {
		mask := len(dst)
		dst = append(dst, 0)
		for i, value := range in.Moves {
			if value != 0 {
				dst = append(dst, byte(value))
				dst[mask] |= 1 << i
			}
		}
	}
	return dst
}

// input changes in, which is the input before, into the next.
func (r *reader) input(in *Input) {
	head := r.byte()
	in.Buttons = Buttons(head) & allButtons
	if head&newDirection != 0 {
		in.X, in.Z = int8(r.byte()), int8(r.byte())
	}
	if head&newYaw != 0 {
		in.Yaw = r.uint16()
	}
	if head&newRise != 0 {
		in.Y = int8(r.byte())
	}
	if head&newMoves != 0 {
		mask := r.byte()
		for i := range in.Moves {
			if in.Moves[i] = 0; mask>>i&1 != 0 {
				in.Moves[i] = int8(r.byte())
			}
		}
	}
}

var errPayload = errors.New("an input is cut short, out of order or past a limit: see docs/inputs.md")

func (p *payload) parse(data []byte) error {
	const headerSize = 1 + 4 + 4 + 4 + 1
	if len(data) < headerSize {
		return errPayload
	}
	p.ack, p.newest = Ack{data[0], le.Uint32(data[1:]), le.Uint32(data[5:])}, le.Uint32(data[9:])
	p.count, p.prediction = int(data[13]&15), Prediction(data[13]>>4)
	if p.count > MaxRedundant || p.prediction > Predicted {
		return errPayload
	}
	r := reader{data: data[headerSize:]}
	if p.prediction == Predicted {
		p.checksum = r.uint16()
	}
	var in Input
	for i := range p.count {
		r.input(&in)
		p.inputs[i] = in
	}
	for len(r.data) > 0 {
		a, n := r.action(), len(p.actions)
		if n == MaxPendingActions || after(a.ID, p.newest) || n > 0 && !after(a.ID, p.actions[n-1].ID) {
			return errPayload
		}
		p.actions = append(p.actions, a)
	}
	if r.bad {
		return errPayload
	}
	return nil
}

// after reports whether input a comes after input b, though their numbers wrap.
func after(a, b uint32) bool { return int32(a-b) > 0 }
