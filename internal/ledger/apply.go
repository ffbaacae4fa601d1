package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

// A Receipt is the result of a transfer.
type Receipt struct {
	// Bags has all that each party then holds, by character.
	Bags map[int64]Goods
	// Moves have their unique items as those are stored.
	Moves []Move
	// Repeated means that the transfer had committed before, and that Moves is empty.
	Repeated bool
}

// Apply carries out t within tx. If a transfer with the same key has committed, it
// succeeds without doing it again, even if a lease has been lost since.
//
// tx must be at PostgreSQL's default isolation level, read committed.
func Apply(ctx context.Context, tx pgx.Tx, t Transfer) (Receipt, error) {
	if err := t.validate(); err != nil {
		return Receipt{}, err
	}
	q, book := store.New(tx), NewBook(tx, t.Key, t.Reason)
	ids, holders := make([]int64, len(t.Parties)), make([]Holder, len(t.Parties))
	for i, party := range t.Parties {
		ids[i], holders[i] = party.CharacterID, Holder{CharacterID: party.CharacterID}
	}
	// The lock comes first. It waits out an earlier attempt whose fate the sender
	// never learned, and a new owner cannot load the bag until this one ends.
	leases, err := q.LockTransferParties(ctx, ids)
	if err != nil {
		return Receipt{}, fmt.Errorf("lock characters %v: %w", ids, err)
	}
	if err := book.load(ctx, holders...); err != nil {
		return Receipt{}, err
	}
	if done, err := q.TransferExists(ctx, t.Key); err != nil {
		return Receipt{}, fmt.Errorf("look up transfer %s: %w", t.Key, err)
	} else if done {
		return Receipt{Bags: t.bags(book.held), Repeated: true}, nil
	}
	for _, party := range t.Parties {
		if !slices.Contains(leases, store.LockTransferPartiesRow{ID: party.CharacterID, Fence: party.Fence}) {
			return Receipt{}, fmt.Errorf("character %d: %w", party.CharacterID, ErrFenced)
		}
	}

	moves, err := book.Post(ctx, t.Moves...)
	if err == nil || Refused(err) {
		err = cmp.Or(book.Close(ctx), err)
	}
	if err != nil {
		return Receipt{}, err
	}
	for _, party := range t.Parties {
		if party.State == nil {
			continue
		}
		state := store.SetTransferPartyStateParams{ID: party.CharacterID, State: party.State, Version: party.StateVersion}
		if err := q.SetTransferPartyState(ctx, state); err != nil {
			return Receipt{}, fmt.Errorf("save the state of character %d: %w", party.CharacterID, err)
		}
	}
	return Receipt{Bags: t.bags(book.held), Moves: moves}, nil
}

func (t Transfer) bags(held map[Holder]Goods) map[int64]Goods {
	bags := make(map[int64]Goods, len(t.Parties))
	for _, party := range t.Parties {
		bags[party.CharacterID] = held[Holder{CharacterID: party.CharacterID}]
	}
	return bags
}

// Forfeit records that all which a character holds goes with it. tx has locked the
// character, and is about to delete it.
func Forfeit(ctx context.Context, tx pgx.Tx, characterID int64) error {
	book, bag := NewBook(tx, rand.Text(), "character deleted"), Holder{CharacterID: characterID}
	goods, err := book.Goods(ctx, bag)
	if err == nil && !goods.empty() {
		_, err = book.Post(ctx, goods.Moves(bag, Holder{})...)
	}
	return cmp.Or(err, book.Close(ctx))
}

// A Memory stands in for the database in tests. The zero Memory is empty.
type Memory struct {
	held   map[Holder]Goods
	lastID int64
}

// Goods returns what h holds.
func (m *Memory) Goods(h Holder) Goods { return m.held[h] }

// Apply is like the function [Apply], leases and keys apart.
func (m *Memory) Apply(t Transfer) (Receipt, error) {
	if err := t.validate(); err != nil {
		return Receipt{}, err
	}
	moves, err := prepare(t.Moves, func() (int64, error) {
		m.lastID++
		return m.lastID, nil
	})
	if err != nil {
		return Receipt{}, err
	}
	if m.held == nil {
		m.held = map[Holder]Goods{}
	}
	if _, err := post(moves, m.held); err != nil {
		return Receipt{}, err
	}
	return Receipt{Bags: t.bags(m.held), Moves: moves}, nil
}
