package game

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// MaxStateSize is the most that one [State] may hold for one owner, in bytes of
// JSON.
const MaxStateSize = 64 << 10

// Why a [State] cannot be set: see [State.Err].
var (
	// ErrUnreadable means that the stored value does not fit the state's type, or
	// has a later version. The value is kept as it is until the plugin can read it.
	ErrUnreadable = errors.New("the saved value cannot be read")
	// ErrNotSaved means that the zone is an overflow copy, whose state is not saved.
	ErrNotSaved = errors.New("this copy of the zone is not the one that is saved")
)

// A State is a value of type T that is saved, as JSON, with each owner: each
// [Player]'s character or each [Zone]. It is encoded when it is set, so saving
// costs the tick nothing. Stored state that no plugin claims is kept as it is.
//
// T may gain fields. Any other change to it needs an [Upgrade]. Without one, the
// stored value is kept but reads as the zero T and cannot be set, and the plugin's
// transfers for that owner fail, so that no reward is paid twice.
type State[Owner, T any] struct {
	key     string
	version int
}

// PlayerState registers a value that is saved with each character, and follows
// it between zones and nodes. name is unique within the plugin.
func PlayerState[T any](s Setup, name string, upgrades ...StateUpgrade) State[Player, T] {
	return registerState[Player, T](s, name, false, upgrades)
}

// ZoneState registers a value that is saved with each zone's first public copy.
// In an overflow copy it is the zero T, and cannot be set. A private instance has
// a value of its own, which ends with the instance.
func ZoneState[T any](s Setup, name string, upgrades ...StateUpgrade) State[Zone, T] {
	return registerState[Zone, T](s, name, true, upgrades)
}

func registerState[Owner, T any](s Setup, name string, ofZone bool, upgrades []StateUpgrade) State[Owner, T] {
	state := State[Owner, T]{version: 1 + len(upgrades)}
	state.key = s.(backend.Setup).State(name, ofZone, func(stored backend.State) (backend.State, error) {
		return state.load(stored, upgrades)
	})
	return state
}

// A StateUpgrade takes a saved value from one version to the next: see [Upgrade].
type StateUpgrade struct {
	apply func(old []byte) ([]byte, error)
}

// Upgrade makes a step for [PlayerState] or [ZoneState]. A state with no steps has
// version 1, and each step adds one, so add new steps last and never remove one.
// A value is upgraded when its owner is loaded, on any zone's goroutine.
func Upgrade[Old, New any](convert func(Old) (New, error)) StateUpgrade {
	return StateUpgrade{func(encoded []byte) ([]byte, error) {
		old, err := decodeState[Old](encoded)
		if err != nil {
			return nil, err
		}
		converted, err := convert(old)
		if err != nil {
			return nil, err
		}
		return json.Marshal(converted)
	}}
}

// load brings a stored value up to date, and decodes it.
func (s State[Owner, T]) load(stored backend.State, upgrades []StateUpgrade) (_ backend.State, err error) {
	if stored.Version > s.version {
		return stored, fmt.Errorf("it has version %d, and this server knows only up to %d", stored.Version, s.version)
	}
	for ; stored.Version < s.version; stored.Version++ {
		if stored.JSON, err = upgrades[stored.Version-1].apply(stored.JSON); err != nil {
			return stored, fmt.Errorf("upgrade from version %d: %w", stored.Version, err)
		}
	}
	if stored.Value, err = decodeState[T](stored.JSON); err != nil {
		return stored, fmt.Errorf("%w; if the type has changed, give the state a game.Upgrade", err)
	}
	return stored, nil
}

// Get returns owner's value, which starts as the zero T. It is cheap. Do not
// change the maps or slices in the result: use [State.Update].
func (s State[Owner, T]) Get(owner Owner) T {
	value, _ := any(owner).(backend.Owner).State(s.key).Value.(T)
	return value
}

// Err says why owner's value cannot be set, or returns nil. The reasons are
// [ErrUnreadable], [ErrNotSaved] and, for a player who has left, [ErrGone].
func (s State[Owner, T]) Err(owner Owner) error { return any(owner).(backend.Owner).StateErr(s.key) }

// Set replaces owner's value. It fails, changing nothing, for the reasons of
// [State.Err], or if the value cannot be encoded or is over [MaxStateSize].
func (s State[Owner, T]) Set(owner Owner, value T) error {
	state, err := s.encode(value)
	if err != nil {
		return err
	}
	return any(owner).(backend.Owner).SetState(s.key, state)
}

// Update calls change with a deep copy of owner's value, and sets the result.
func (s State[Owner, T]) Update(owner Owner, change func(*T)) error {
	pending := s.change(owner, change)
	state, err := pending.Apply(pending.Owner.State(s.key))
	if err != nil {
		return err
	}
	return pending.Owner.SetState(s.key, state)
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
		if old.Err != nil {
			return old, old.Err
		}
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
	return backend.State{Value: value, JSON: encoded, Version: s.version}, nil
}

// decodeState refuses a field that T lacks, since the next save would drop it.
func decodeState[T any](encoded []byte) (value T, err error) {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&value)
	return value, err
}
