package zone

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
)

type stateKind struct {
	owner
	ofZone bool
	load   func(backend.State) (backend.State, error)
}

func (s *setup) State(name string, ofZone bool, load func(backend.State) (backend.State, error)) (key string) {
	key = s.plugin.ID + "." + name
	if s.failed(checkIdentifier("the state name", name)) {
		return key
	}
	if _, taken := s.rt.states[key]; taken {
		s.failf("the state %s is registered twice", key)
	}
	s.rt.states[key] = stateKind{s.owner("state " + name), ofZone, load}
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
	// unreadable says, for each plugin that cannot read one of its values, why.
	unreadable map[*plugin]error
}

// versionSuffix makes the key under which a value's version is stored, unless
// that is 1.
const versionSuffix = ".version"

func (rt *Runtime) loadStore(encoded []byte, version int64, ofZone bool, log *slog.Logger) (store, error) {
	if len(encoded) == 0 {
		encoded = []byte("{}")
	}
	s := store{encoded: encoded, version: version}
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &raw); err != nil {
		return s, fmt.Errorf("the saved plugin state is not a JSON object: %w", err)
	}
	upgraded := false
	for _, key := range slices.Sorted(maps.Keys(raw)) { // so a value comes before its version
		if raw[key] == nil {
			continue
		}
		state := backend.State{JSON: raw[key], Version: 1}
		if version, err := strconv.Atoi(string(raw[key+versionSuffix])); err == nil && version > 0 {
			state.Version = version
			delete(raw, key+versionSuffix)
		}
		if kind, claimed := rt.states[key]; claimed && kind.ofZone == ofZone {
			stored := state.Version
			if state = kind.read(key, state); state.Err != nil {
				log.Error("saved state is kept as it is, and its plugin's changes and transfers here will fail", "error", state.Err)
				if s.unreadable == nil {
					s.unreadable = map[*plugin]error{}
				}
				s.unreadable[kind.plugin] = state.Err
			}
			upgraded = upgraded || state.Version != stored
		}
		s.set(key, state)
	}
	s.changed = upgraded
	return s, nil
}

// read returns stored as its plugin reads it, or else unchanged but for its Err.
func (k stateKind) read(key string, stored backend.State) (loaded backend.State) {
	err := k.protect(func() (err error) {
		loaded, err = k.load(stored)
		return err
	})
	if err != nil {
		// The cause is not wrapped: a Denial from an upgrade is not for the player.
		stored.Err = fmt.Errorf("state %s: %w: %s", key, game.ErrUnreadable, err.Error())
		return stored
	}
	return loaded
}

// checkReadable refuses a transfer by a plugin that cannot read its own state, and
// so may not know what it has paid already.
func (z *Zone) checkReadable(t *transfer) error {
	for _, p := range t.parties {
		if err := p.store.unreadable[t.owner.plugin]; err != nil {
			return err
		}
	}
	return z.store.unreadable[t.owner.plugin]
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
		if version := values[key].Version; version > 1 {
			encoded = append(appendKey(append(encoded, ','), key+versionSuffix), ':')
			encoded = strconv.AppendInt(encoded, int64(version), 10)
		}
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

// StateErr implements backend.Owner.
func (z *Zone) StateErr(key string) error {
	if z.isOverflow() {
		return fmt.Errorf("state %s: %w", key, game.ErrNotSaved)
	}
	return z.State(key).Err
}

func (z *Zone) isOverflow() bool { return z.overflow != nil && z.overflow() }

// SetState implements backend.Owner.
func (z *Zone) SetState(key string, state backend.State) error {
	err := z.StateErr(key)
	if err == nil {
		z.store.set(key, state)
	}
	return err
}

// State implements backend.Owner.
func (p *Player) State(key string) backend.State { return p.store.values[key] }

// StateErr implements backend.Owner.
func (p *Player) StateErr(key string) error {
	if !p.present {
		return game.ErrGone
	}
	return p.State(key).Err
}

// SetState implements backend.Owner.
func (p *Player) SetState(key string, state backend.State) error {
	err := p.StateErr(key)
	if err == nil {
		p.store.set(key, state)
	}
	return err
}
