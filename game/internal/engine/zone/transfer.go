package zone

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

// A transfer waits in the queue of each of its parties, and runs once it is first
// in all of them. Queues fill in one order, so no two transfers wait for each other.
type transfer struct {
	game.Transfer
	owner   owner
	done    func(error)
	parties []*Player
	started bool
}

// Transfer implements game.Zone.
func (z *Zone) Transfer(request game.Transfer, done func(error)) {
	request.Moves, request.Changes = slices.Clone(request.Moves), slices.Clone(request.Changes)
	t := &transfer{Transfer: request, owner: z.caller("transfer " + request.Reason), done: done}
	if err := z.admit(t); err != nil {
		z.Deliver(func() { z.report(t, err) })
		return
	}
	for _, p := range t.parties {
		p.transfers = append(p.transfers, t)
	}
	z.advance(t)
}

// admit finds t's parties, and reports why it cannot be queued.
func (z *Zone) admit(t *transfer) error {
	if err := z.checkMoves(&t.Transfer); err != nil {
		return err
	}
	var named []any
	for _, move := range t.Moves {
		named = append(named, move.From, move.To)
	}
	for _, change := range t.Changes {
		named = append(named, change.(backend.Change).Owner)
	}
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
	for _, move := range t.Moves {
		if move.Count < 1 || move.Count > game.MaxCount {
			return game.Deny("The count must be from 1 to %d.", int64(game.MaxCount))
		}
		if move.From == move.To {
			return errors.New("a move needs two different sides")
		}
		// A game that defines no items is free to choose its own ids.
		items := z.rt.catalog.Items
		if _, known := items[move.Item]; move.Item == "" || !known && move.Item != game.Gold && len(items) > 0 && move.From == nil {
			return game.Deny("There is no item %q.", move.Item)
		}
	}
	return nil
}

// advance starts t if its turn has come.
func (z *Zone) advance(t *transfer) {
	if t.started || slices.ContainsFunc(t.parties, func(p *Player) bool { return p.transfers[0] != t }) {
		return
	}
	t.started = true
	finish := func(holdings map[int64]map[string]int64, err error) {
		z.Deliver(func() { z.finish(t, holdings, err) })
	}
	if prepared, err := z.prepare(t); err != nil {
		finish(nil, err)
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
		prepared.Moves = append(prepared.Moves, ledger.Move{
			From: characterID(move.From), To: characterID(move.To), Item: move.Item, Count: move.Count,
		})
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

func (z *Zone) runChecks(t *transfer) error {
	if slices.ContainsFunc(t.parties, func(p *Player) bool { return !p.present }) {
		return game.ErrGone
	}
	if err := z.checkReadable(t); err != nil {
		return err
	}
	if t.Check != nil {
		if err := z.run(t.owner, t.Check); err != nil {
			return err
		}
	}
	for _, p := range t.parties {
		for item, gain := range t.Net(p) {
			if p.holdings[item]+gain < 0 {
				return game.ErrNotEnough
			}
		}
	}
	// Hooks get a copy: the parties are fixed by now.
	action := t.Transfer
	action.Moves = slices.Clone(t.Moves)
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

func (z *Zone) finish(t *transfer, holdings map[int64]map[string]int64, err error) {
	for _, p := range t.parties {
		if err == nil {
			p.holdings = holdings[p.characterID]
			z.commitChanges(t, p)
		}
		if p.committing {
			// The next save must outrank the version that the ledger was given.
			p.committing, p.store.changed = false, true
			p.store.version++
		}
	}
	if err == nil {
		for _, p := range t.parties {
			if p.present && len(t.Net(p)) > 0 {
				z.Emit(&game.HoldingsChanged{Player: p})
			}
		}
		committed := t.Transfer
		z.Emit(&committed)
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
