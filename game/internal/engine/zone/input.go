package zone

import (
	"maps"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// A steering is what moves a player, and keeps their client's prediction right.
type steering struct {
	inputs  *movement.Inbox
	receipt movement.Receipt
	// agreed is whether the client, as far as is known, has predicted state exactly.
	// Until it has, each snapshot carries the state.
	agreed bool
	// sinceDash counts the steps since the player last dashed, or entered the zone.
	sinceDash uint32
	// acting is the action that is being handled, or nil.
	acting *movement.Action
	// state has the body as the last step left it. [entity.motion] points here.
	state movement.State
}

func (z *Zone) advancePlayers() {
	players := z.byPlace
	for i, p := range players {
		prefetchMoves(players[i:])
		p.(*Player).advance()
	}
}

// advance moves the player by the inputs that are due.
func (p *Player) advance() {
	if !p.client.Open() {
		if p.Linger() > 0 {
			p.stepIdly()
		}
		return
	}
	z := p.zone
	z.due, p.receipt = p.inputs.Take(z.due[:0])
	for i := range z.due {
		due := &z.due[i]
		if due.Action != nil {
			if _ = p.Act(due.Action); !p.client.Open() { // the client has been told of any refusal
				return
			}
		}
		p.step(due.Input)
		if due.Checked {
			p.agreed = p.state.Checksum() == due.Checksum
		}
	}
	if p.receipt.Idle {
		p.stepIdly()
	}
	if p.receipt.Prediction == movement.Wanted {
		p.agreed = false
	}
	p.updateAreas()
	p.usePortal()
}

// stepIdly takes a step for a client that sends none, so that it falls and its timers run.
func (p *Player) stepIdly() {
	if p.noteMoves(); p.state.Resting() {
		p.sinceDash++
		return
	}
	p.step(movement.Input{Yaw: movement.PackYaw(p.body.Yaw)})
	p.agreed = false
}

func (p *Player) step(in movement.Input) {
	p.noteMoves()
	dashWait := p.state.DashWait
	p.state.Advance(in, p.zone.space)
	if p.sinceDash++; p.state.DashWait > dashWait {
		p.sinceDash = 1
	}
	if p.state.Body != p.body {
		p.stepTo(p.state.Body)
		p.noteMoves()
	}
}

// noteMoves takes in whatever has moved the body other than a step.
func (p *Player) noteMoves() {
	if p.state.Yaw = p.body.Yaw; p.state.Body != p.body {
		p.state.Body, p.agreed = p.body, false
	}
}

// AppendSnapshot appends the player's snapshot for the last [Zone.Step] to dst,
// as snapshot.Viewer.Append does. While the zone's goroutine waits, others may
// call it for different players at once.
func (p *Player) AppendSnapshot(dst []byte, budget int, overloaded bool) []byte {
	var state []byte
	if p.noteMoves(); !p.agreed && p.receipt.Prediction != movement.Unpredicted {
		state = p.state.Append(make([]byte, 0, movement.MaxState))
	}
	return p.viewer.Append(dst, p.receipt, state, budget, overloaded)
}

// stepsAhead returns how many more steps the client will have taken by the time
// that it has the next snapshot, with one to spare for a lost one.
func (p *Player) stepsAhead() uint8 {
	if p.acting != nil || p.receipt.Prediction != movement.Predicted {
		return 0
	}
	behind := int64(p.zone.world.Tick()) + 1 - int64(p.receipt.Ack.Tick)
	return uint8(min(max(behind+int64(p.receipt.Waiting), 0), int64(game.MaxPushDelay/game.Tick)))
}

// coolDash has the player wait for what is left of a new profile's cooldown. That counts
// from entering the zone too, since it is not saved and joining again would end it.
func (p *Player) coolDash() {
	p.state.DashWait = 0
	if profile := p.state.Profile; profile.DashSpeed > 0 {
		p.state.DashWait = uint16(max(movement.Steps(profile.DashCooldown)-int64(p.sinceDash), 0))
	}
}

// DefineMove implements game.MovementSetup.
func (s *setup) DefineMove(name string, step func(*game.MoveStep)) {
	o := s.owner("move " + name)
	if s.rt.moves[name] != nil {
		s.failf("the move %q is defined twice", name)
	}
	s.rt.moves[name] = func(m *movement.MoveStep) {
		_ = o.protect(func() error { // a panic has been counted
			step((*game.MoveStep)(m))
			return nil
		})
	}
}

// bindMoves gives each profile the functions of the moves that it names.
func (rt *Runtime) bindMoves() {
	for _, p := range rt.content.Movement.Profiles {
		for i, move := range p.Moves {
			p.Moves[i].Step = rt.moves[move.Name]
			if _, inherited := rt.content.Movement.Profiles[0].Settings[move.Name]; p.Moves[i].Step == nil && (p.Index == 0 || !inherited) {
				rt.content.Reportf(content.ProfilePath(p)+".moves."+move.Name, "is a move that no plugin defines with Setup.DefineMove; they define [%s]",
					strings.Join(slices.Sorted(maps.Keys(rt.moves)), ", "))
			}
		}
	}
}
