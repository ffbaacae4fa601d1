package movement

import "slices"

// An Outbox numbers a client's inputs, and repeats each input and action until the
// server has applied it. The zero value is ready to use.
type Outbox struct {
	recent  [MaxRedundant]Input
	newest  uint32
	pending int
	// actions are in order. The last may be for inputs that are yet to come.
	actions []*Action
}

// Push adds the input of the next step.
func (o *Outbox) Push(in Input) {
	copy(o.recent[:], o.recent[1:])
	o.recent[MaxRedundant-1] = in
	o.newest++
	o.pending = min(o.pending+1, MaxRedundant)
}

// Act has a go before the next input that has no action yet, and returns its ID.
// It reports false if a is not valid, or too many are pending.
func (o *Outbox) Act(a Action) (id uint32, ok bool) {
	if len(o.actions) == MaxPendingActions || !a.Valid() {
		return 0, false
	}
	a.ID = o.newest + 1
	if n := len(o.actions); n > 0 && !after(a.ID, o.actions[n-1].ID) {
		a.ID = o.actions[n-1].ID + 1
	}
	o.actions = append(o.actions, &a)
	return a.ID, true
}

// Confirm notes that the server has applied the inputs up to this number.
func (o *Outbox) Confirm(applied uint32) {
	o.pending = int(min(uint32(o.pending), o.newest-applied))
	for len(o.actions) > 0 && !after(o.actions[0].ID, applied) {
		o.actions = o.actions[1:]
	}
}

// Pending returns how many inputs are still being repeated.
func (o *Outbox) Pending() int { return o.pending }

// Resting reports whether none of those inputs asks to go anywhere.
func (o *Outbox) Resting() bool {
	return !slices.ContainsFunc(o.recent[MaxRedundant-o.pending:], func(in Input) bool { return in.X != 0 || in.Z != 0 })
}

// Append appends the payload of an input RPC to dst, for a client that does not predict.
func (o *Outbox) Append(dst []byte, ack Ack) []byte { return o.append(dst, ack, Unpredicted, 0) }

func (o *Outbox) append(dst []byte, ack Ack, prediction Prediction, checksum uint16) []byte {
	p := payload{ack: ack, newest: o.newest, prediction: prediction, checksum: checksum, actions: o.actions}
	p.count = copy(p.inputs[:], o.recent[MaxRedundant-o.pending:])
	for n := len(p.actions); n > 0 && after(p.actions[n-1].ID, o.newest); n-- {
		p.actions = p.actions[:n-1]
	}
	return p.append(dst)
}
