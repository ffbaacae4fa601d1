package inventory

import (
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

// Use is the action of consuming one of an item. It is emitted once the item is
// gone, which is when to give its effect.
type Use struct {
	Player game.Player
	Item   string
	// Unique is set if the item is one.
	Unique *game.Unique
}

const (
	errEmptySlot game.Denial = "There is nothing in that slot."
	errNotHeld   game.Denial = "You do not have that."
)

func (v *Service) use(p game.Player, id string) error {
	kind, unique, count := held(p, id)
	switch item := v.item(id); {
	case count == 0:
		return errNotHeld
	case item.Slot != "":
		return v.PutOn(p, id)
	case !item.Consumable:
		return game.Deny("That cannot be used.")
	}
	z, use := p.Zone(), &Use{Player: p, Item: kind, Unique: unique}
	z.Transfer(game.Transfer{
		Reason: "use",
		Moves:  []game.Move{Move(p, nil, id, 1)},
		Check:  func() error { return z.Allow(use) },
	}, func(err error) {
		p.TellError(err)
		if err == nil {
			z.Emit(use)
		}
	})
	return nil
}

// move joins two stacks of one item as far as they go, and swaps any others.
func (v *Service) move(p game.Player, from, to int64) error {
	b, _ := v.bagOf(p)
	if !b.has(from) || !b.has(to) || b.Slots[from].Count == 0 {
		return errEmptySlot
	}
	source, target := b.Slots[from], b.Slots[to]
	if room := v.item(source.Item).Stack - target.Count; from != to && source.Item == target.Item && room > 0 {
		moved := min(source.Count, room)
		b.Slots[to].Count += moved
		b.reduce(int(from), moved)
	} else {
		b.Slots[from], b.Slots[to] = target, source
	}
	return v.store(p, b)
}

func (v *Service) split(p game.Player, slot, count int64) error {
	b, _ := v.bagOf(p)
	empty := slices.Index(b.Slots, stack{})
	switch {
	case !b.has(slot) || b.Slots[slot].Count == 0:
		return errEmptySlot
	case count < 1 || count >= b.Slots[slot].Count:
		return game.Deny("A split must leave at least one on each side.")
	case empty < 0:
		return ErrFull
	}
	b.Slots[empty] = stack{b.Slots[slot].Item, count}
	b.reduce(int(slot), count)
	return v.store(p, b)
}

func (b bag) has(slot int64) bool { return slot >= 0 && slot < int64(len(b.Slots)) }

func (v *Service) discard(p game.Player, id string, count int64) error {
	check := func() error { return v.CheckSpare(p, id, count) }
	if err := check(); err != nil {
		return err
	}
	p.Zone().Transfer(game.Transfer{
		Reason: "discard",
		Moves:  []game.Move{Move(p, nil, id, count)},
		Check:  check,
	}, p.TellError)
	return nil
}
