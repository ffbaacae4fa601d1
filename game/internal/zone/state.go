package zone

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

type stateKind struct {
	ofZone bool
	decode func([]byte) (any, error)
}

func (s *setup) State(name string, ofZone bool, decode func([]byte) (any, error)) (key string) {
	key = s.plugin.ID + "." + name
	if s.failed(checkIdentifier("the state name", name)) {
		return key
	}
	if _, taken := s.rt.states[key]; taken {
		s.failf("the state %s is registered twice", key)
	}
	s.rt.states[key] = stateKind{ofZone, decode}
	return key
}

// A store holds the saved state of a player or a zone, by key.
type store struct {
	values map[string]backend.State
	// encoded is values as one JSON object. It is rebuilt after a change, and
	// never changed in place, so savers on other goroutines can keep it.
	encoded []byte
	changed bool
	// version grows with each new encoded.
	version int64
}

// unreadableSuffix is added to the key of a value that its plugin can no longer
// decode. The plugin starts afresh, and the old value is kept for repair.
const unreadableSuffix = ".unreadable"

func (rt *Runtime) loadStore(encoded []byte, version int64, ofZone bool, log *slog.Logger) (store, error) {
	if len(encoded) == 0 {
		encoded = []byte("{}")
	}
	s := store{encoded: encoded, version: version}
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &raw); err != nil {
		return s, fmt.Errorf("the saved plugin state is not a JSON object: %w", err)
	}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(raw))) { // so a newly unreadable value replaces an older one
		state := backend.State{JSON: raw[key]}
		if kind, claimed := rt.states[key]; claimed && kind.ofZone == ofZone {
			if value, err := kind.decode(state.JSON); err == nil {
				state.Value = value
			} else {
				log.Error("saved state does not fit its type, and is set aside", "key", key, "error", err)
				key += unreadableSuffix
			}
		}
		s.set(key, state)
	}
	s.changed = false
	return s, nil
}

func (s *store) set(key string, state backend.State) {
	if s.values == nil {
		s.values = map[string]backend.State{}
	}
	s.values[key] = state
	s.changed = true
}

func (s *store) encode() []byte {
	if s.changed {
		s.encoded, s.changed = joinStates(s.values), false
		s.version++
	}
	return s.encoded
}

// joinStates writes the object by hand, because json.Marshal would parse every
// value again.
func joinStates(values map[string]backend.State) []byte {
	size := len("{}")
	for key, state := range values {
		size += len(key) + len(state.JSON) + len(`"":,`)
	}
	encoded := append(make([]byte, 0, size), '{')
	for i, key := range slices.Sorted(maps.Keys(values)) {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		encoded = append(appendKey(encoded, key), ':')
		encoded = append(encoded, values[key].JSON...)
	}
	return append(encoded, '}')
}

func appendKey(dst []byte, key string) []byte {
	if quoted := strconv.AppendQuote(dst, key); len(quoted) == len(dst)+len(key)+len(`""`) {
		return quoted
	}
	// A key that no plugin wrote may need escapes, and Go's are not JSON's.
	quoted, _ := json.Marshal(key) // a string always encodes
	return append(dst, quoted...)
}

// State implements backend.Owner.
func (z *Zone) State(key string) backend.State { return z.store.values[key] }

// SetState implements backend.Owner.
func (z *Zone) SetState(key string, state backend.State) { z.store.set(key, state) }

// State implements backend.Owner.
func (p *Player) State(key string) backend.State { return p.store.values[key] }

// SetState implements backend.Owner.
func (p *Player) SetState(key string, state backend.State) {
	if p.present {
		p.store.set(key, state)
	}
}
