package movement

import "github.com/waystone-mmo/waystone/game/internal/space/geom"

// A Predictor is an [Outbox] that also takes each step, ahead of the server, as the
// addon's movement_predictor.gd does. Until [Predictor.Enter] it only sends.
type Predictor struct {
	Outbox
	// State means nothing until Placed.
	State  State
	Placed bool
	// Ground may be replaced, as when a door opens.
	Ground Ground

	profiles []*Profile
}

// Enter waits for the player's state in another zone. With no ground, the client
// does not predict there.
func (p *Predictor) Enter(ground Ground, profiles []*Profile) {
	p.Ground, p.profiles, p.Placed = ground, profiles, false
}

// Push adds the input of the next step, and takes it.
func (p *Predictor) Push(in Input) {
	p.Outbox.Push(in)
	if p.Placed {
		p.State.Advance(in, p.Ground)
	}
}

// Append appends the payload of an input RPC to dst.
func (p *Predictor) Append(dst []byte, ack Ack) []byte {
	switch {
	case p.Placed:
		return p.append(dst, ack, Predicted, p.State.Checksum())
	case p.Ground != nil:
		return p.append(dst, ack, Wanted, 0)
	}
	return p.append(dst, ack, Unpredicted, 0)
}

// Reconcile takes a snapshot's last applied input, and its state if it has one. It
// returns how far that has moved the prediction.
func (p *Predictor) Reconcile(applied uint32, state []byte) (correction geom.Vec, err error) {
	p.Confirm(applied)
	if len(state) == 0 || p.Ground == nil {
		return correction, nil
	}
	s, err := ParseState(state, p.profiles)
	if err != nil {
		return correction, err
	}
	for _, in := range p.recent[MaxRedundant-p.pending:] {
		s.Advance(in, p.Ground)
	}
	if p.Placed {
		correction = s.Position().Sub(p.State.Position())
	}
	p.State, p.Placed = s, true
	return correction, nil
}
