package zone

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// A transfer waits in the queue of each of its parties, and runs once it is first
// in all of them. Queues fill in one order, so no two transfers wait for each other.
type transfer struct {
	game.Transfer
	owner   owner
	done    func(error)
	parties []*Player
	started bool
	// operation is set for one, whose Moves are those that it last proposed.
	operation *queuedOperation
}

// Transfer implements game.Zone.
func (z *Zone) Transfer(request game.Transfer, done func(error)) {
	request.Moves, request.Changes = slices.Clone(request.Moves), slices.Clone(request.Changes)
	t := &transfer{Transfer: request, owner: z.caller("transfer " + request.Reason), done: done}
	var named []any
	for _, move := range t.Moves {
		named = append(named, move.From, move.To)
	}
	for _, change := range t.Changes {
		named = append(named, change.(backend.Change).Owner)
	}
	err := z.checkMoves(&t.Transfer)
	if err == nil {
		err = z.admit(t, named...)
	}
	z.enqueue(t, err)
}

// enqueue puts t in its parties' queues, or reports refusal if that is not nil.
func (z *Zone) enqueue(t *transfer, refusal error) {
	if refusal != nil {
		z.Deliver(func() { z.report(t, refusal) })
		return
	}
	for _, p := range t.parties {
		p.transfers = append(p.transfers, t)
	}
	z.advance(t)
}

// admit makes those named t's parties, and reports why it cannot be queued.
func (z *Zone) admit(t *transfer, named ...any) error {
	for _, party := range named {
		p, isPlayer := party.(*Player)
		switch {
		case party == nil || slices.Contains(t.parties, p):
		case !isPlayer:
			return errors.New("a transfer can change only players' state")
		case p.zone != z || !p.present || p.pauses > 0:
			return game.ErrGone
		case len(p.transfers) >= maxTransfers:
			return game.ErrBusy
		default:
			t.parties = append(t.parties, p)
		}
	}
	return nil
}

func (z *Zone) checkMoves(t *game.Transfer) error {
	switch {
	case t.Reason == "":
		return errors.New("a transfer needs a reason")
	case len(t.Moves) == 0 && len(t.Changes) == 0:
		return errors.New("a transfer needs a move or a change")
	case len(t.Moves) > ledger.MaxMoves:
		return fmt.Errorf("a transfer has at most %d moves", ledger.MaxMoves)
	}
	for i := range t.Moves {
		move := &t.Moves[i]
		if move.From == move.To {
			return errors.New("a move needs two different sides")
		}
		if move.Vault != "" {
			if holder, err := operation.Holder(move.Vault); err != nil || holder.Vault == "" || move.From != nil && move.To != nil {
				return fmt.Errorf("%.100q must be a vault, and the move must have only one player", move.Vault)
			}
		}
		if err := describeUnique(move, t.Moves[:i]); err != nil {
			return err
		}
		if err := operation.Items(z.rt.catalog.Items).Check(ledgerMove(*move)); err != nil {
			return err
		}
	}
	return nil
}

// describeUnique fills in what a move of a unique item may leave out, so that the hooks
// see the item as it is.
func describeUnique(move *game.Move, earlier []game.Move) (err error) {
	if move.Unique == nil {
		return nil
	}
	u := game.Unique{ID: move.Unique.ID, Item: cmp.Or(move.Unique.Item, move.Item), Properties: move.Unique.Properties}
	at := slices.IndexFunc(earlier, func(m game.Move) bool { return m.Unique != nil && m.Unique.ID == u.ID })
	switch {
	case move.From == nil && move.Vault == "":
		u.Properties, err = rules.CheckProperties(u.Properties)
	case at >= 0:
		u = *earlier[at].Unique
	case move.From != nil:
		own, held := move.From.Unique(u.ID)
		if !held || u.Item != "" && u.Item != own.Item {
			return game.ErrNotEnough
		}
		u = own
	}
	move.Unique, move.Item, move.Count = &u, u.Item, cmp.Or(move.Count, 1)
	return err
}

func ledgerMove(move game.Move) ledger.Move {
	m := ledger.Move{From: characterID(move.From), To: characterID(move.To), Item: move.Item, Count: move.Count, Unique: (*ledger.Unique)(move.Unique)}
	if move.From == nil {
		m.FromVault = string(move.Vault)
	} else if move.To == nil {
		m.ToVault = string(move.Vault)
	}
	return m
}

// advance starts t if its turn has come.
func (z *Zone) advance(t *transfer) {
	if t.started || slices.ContainsFunc(t.parties, func(p *Player) bool { return p.transfers[0] != t }) {
		return
	}
	t.started = true
	finish := func(receipt ledger.Receipt, err error) {
		z.Deliver(func() { z.finish(t, receipt, err) })
	}
	if t.operation != nil {
		if err := z.startOperation(t); err != nil {
			finish(ledger.Receipt{}, err)
		}
	} else if prepared, err := z.prepare(t); err != nil {
		finish(ledger.Receipt{}, err)
	} else {
		z.host.Transfer(prepared, finish)
	}
}

// prepare runs t's checks and works out what is to be committed.
func (z *Zone) prepare(t *transfer) (ledger.Transfer, error) {
	if err := z.runChecks(t); err != nil {
		return ledger.Transfer{}, err
	}
	prepared := ledger.Transfer{Key: rand.Text(), Reason: t.Reason}
	for _, move := range t.Moves {
		prepared.Moves = append(prepared.Moves, ledgerMove(move))
	}
	for _, p := range t.parties {
		party := ledger.Party{CharacterID: p.characterID, Fence: p.client.Fence()}
		changed, err := z.applyChanges(t, p)
		if err != nil {
			return ledger.Transfer{}, err
		}
		if changed != nil {
			p.store.encode()
			p.committing = true
			party.State, party.StateVersion = joinStates(changed), p.store.version+1
		}
		prepared.Parties = append(prepared.Parties, party)
	}
	return prepared, nil
}

func (z *Zone) checkParties(t *transfer) error {
	if slices.ContainsFunc(t.parties, func(p *Player) bool { return !p.present }) {
		return game.ErrGone
	}
	return z.checkReadable(t)
}

func (z *Zone) runChecks(t *transfer) error {
	if err := z.checkParties(t); err != nil {
		return err
	}
	if t.Check != nil {
		if err := z.run(t.owner, t.Check); err != nil {
			return err
		}
	}
	for _, p := range t.parties {
		for item, gain := range t.Net(p) {
			if p.bag.Items[item]+gain < 0 {
				return game.ErrNotEnough
			}
		}
	}
	// Hooks get a copy: the parties are fixed by now.
	action := t.Transfer
	action.Moves = slices.Clone(t.Moves)
	for i, move := range action.Moves {
		if move.Unique != nil {
			action.Moves[i].Unique = new(*move.Unique)
		}
	}
	return z.Allow(&action)
}

func characterID(p game.Player) int64 {
	if p == nil {
		return ledger.World
	}
	return p.CharacterID()
}

// applyChanges returns p's state as t would leave it, or nil if t leaves it alone.
func (z *Zone) applyChanges(t *transfer, p *Player) (values map[string]backend.State, err error) {
	for _, c := range t.Changes {
		change := c.(backend.Change)
		if change.Owner != p {
			continue
		}
		if values == nil {
			values = map[string]backend.State{}
			maps.Copy(values, p.store.values)
		}
		err := z.run(t.owner, func() (err error) {
			values[change.Key], err = change.Apply(values[change.Key])
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (z *Zone) finish(t *transfer, receipt ledger.Receipt, err error) {
	for _, p := range t.parties {
		if err == nil {
			if bag, changed := receipt.Bags[p.characterID]; changed {
				p.bag = bag
			}
			z.commitChanges(t, p)
		}
		if p.committing {
			// The next save must outrank the version that the ledger was given.
			p.committing, p.store.changed = false, true
			p.store.version++
		}
	}
	if err == nil && (t.operation == nil || len(receipt.Moves) > 0) {
		t.Moves = t.movesOf(receipt.Moves)
		z.recordTransfer(&t.Transfer)
		for _, p := range t.parties {
			if p.present && slices.ContainsFunc(t.Moves, func(m game.Move) bool { return m.From == p || m.To == p }) {
				z.Emit(&game.HoldingsChanged{Player: p})
			}
		}
		committed := t.Transfer
		z.Emit(&committed)
	}
	if err == nil && t.operation != nil && !receipt.Repeated {
		t.operation.announce(t.parties[0])
	}
	z.report(t, err)

	// Only now, so that the next transfer's Check sees what done has done.
	for _, p := range t.parties {
		p.transfers = slices.Delete(p.transfers, 0, 1)
	}
	for _, p := range t.parties {
		if len(p.transfers) > 0 {
			z.advance(p.transfers[0])
		} else {
			p.runOnIdle()
		}
	}
}

// commitChanges applies t's changes again, because other handlers may have set
// the same state while the database worked.
func (z *Zone) commitChanges(t *transfer, p *Player) {
	values, err := z.applyChanges(t, p)
	if err != nil {
		z.log.Error("apply a committed change of state", "character", p.name, "reason", t.Reason, "error", err)
	} else if values != nil {
		p.store.values = values
	}
}

func (z *Zone) report(t *transfer, err error) {
	if t.done != nil {
		z.do(t.owner, func() { t.done(err) })
	} else if _, denied := errors.AsType[game.Denial](err); err != nil && !denied {
		z.log.Error("transfer failed", "reason", t.Reason, "error", err)
	}
}

// pauseTransfers refuses new transfers for p until pauses is lowered again, and calls idle,
// perhaps at once, when none is under way. Only from then on does [Player.Saved]
// have all of p's state.
func (p *Player) pauseTransfers(idle func()) {
	p.pauses++
	p.onIdle = append(p.onIdle, idle)
	if len(p.transfers) == 0 {
		p.runOnIdle()
	}
}

func (p *Player) runOnIdle() {
	waiting := p.onIdle
	p.onIdle = nil
	for _, idle := range waiting {
		idle()
	}
}
