package game

import (
	"encoding/json"
	"fmt"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// MaxStateSize is the most that one [State] may hold for one owner, in bytes of
// JSON.
const MaxStateSize = 64 << 10

// A State is a value of type T that is saved, as JSON, with each owner: each
// [Player]'s character or each [Zone]. It is encoded when it is set, so saving
// costs the tick nothing. Stored state that no plugin claims is kept as it is.
type State[Owner, T any] struct{ key string }

// PlayerState registers a value that is saved with each character, and follows
// it between zones and nodes. name is unique within the plugin.
func PlayerState[T any](s Setup, name string) State[Player, T] {
	return State[Player, T]{s.(backend.Setup).State(name, false, decodeState[T])}
}

// ZoneState registers a value that is saved with each zone. Only a zone's first
// public copy is saved: in others the value lasts until they close.
func ZoneState[T any](s Setup, name string) State[Zone, T] {
	return State[Zone, T]{s.(backend.Setup).State(name, true, decodeState[T])}
}

// Get returns owner's value, which starts as the zero T. It is cheap. Do not
// change the maps or slices in the result: use [State.Update].
func (s State[Owner, T]) Get(owner Owner) T {
	value, _ := any(owner).(backend.Owner).State(s.key).Value.(T)
	return value
}

// Set replaces owner's value. It fails, changing nothing, if the value cannot be
// encoded or is over [MaxStateSize].
func (s State[Owner, T]) Set(owner Owner, value T) error {
	state, err := s.encode(value)
	if err == nil {
		any(owner).(backend.Owner).SetState(s.key, state)
	}
	return err
}

// Update calls change with a deep copy of owner's value, and sets the result.
func (s State[Owner, T]) Update(owner Owner, change func(*T)) error {
	pending := s.change(owner, change)
	state, err := pending.Apply(pending.Owner.State(s.key))
	if err == nil {
		pending.Owner.SetState(s.key, state)
	}
	return err
}

// A Change is an update of a player's [State] that waits for a [Transfer].
type Change interface{ backend.SealedChange }

// Change returns the [State.Update] of a player's value, for [Transfer.Changes].
// If the value is set while the transfer is being committed, change is called
// again on the new value, so it should do nothing but change its argument.
func (s State[Owner, T]) Change(owner Owner, change func(*T)) Change {
	return s.change(owner, change)
}

func (s State[Owner, T]) change(owner Owner, change func(*T)) backend.Change {
	return backend.Change{Owner: any(owner).(backend.Owner), Key: s.key, Apply: func(old backend.State) (backend.State, error) {
		var value T
		if old.JSON != nil {
			if err := json.Unmarshal(old.JSON, &value); err != nil {
				return old, fmt.Errorf("copy state %s: %w", s.key, err)
			}
		}
		change(&value)
		return s.encode(value)
	}}
}

func (s State[Owner, T]) encode(value T) (backend.State, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return backend.State{}, fmt.Errorf("encode state %s: %w", s.key, err)
	}
	if len(encoded) > MaxStateSize {
		return backend.State{}, fmt.Errorf("state %s takes %d bytes, and the limit is %d", s.key, len(encoded), MaxStateSize)
	}
	return backend.State{Value: value, JSON: encoded}, nil
}

func decodeState[T any](encoded []byte) (any, error) {
	var value T
	err := json.Unmarshal(encoded, &value)
	return value, err
}
