package lua

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// values are what scripts have saved with one character or zone, by key.
type values map[string]json.RawMessage

func (v values) get(key string) (value any, err error) {
	if encoded, ok := v[key]; ok {
		err = json.Unmarshal(encoded, &value)
	}
	return value, err
}

// with returns a copy of v in which key has this value, or none for nil.
func (v values) with(key string, encoded json.RawMessage) values {
	changed := make(values, len(v)+1)
	maps.Copy(changed, v)
	if changed[key] = encoded; encoded == nil {
		delete(changed, key)
	}
	return changed
}

func set[Owner any](in *interpreter, state game.State[Owner, values], owner Owner, key string, value glua.LValue) error {
	encoded, err := in.encode(value)
	if err != nil {
		return err
	}
	return state.Set(owner, state.Get(owner).with(key, encoded))
}

// encode returns a script's value as JSON, or nil for nil.
func (in *interpreter) encode(value glua.LValue) (json.RawMessage, error) {
	if value == nil || value == glua.LNil {
		return nil, nil
	}
	plain, err := in.plain(value, 0)
	if err != nil {
		return nil, err
	}
	return json.Marshal(plain)
}

// plain returns value as what encoding/json would give back for it, or fails.
func (in *interpreter) plain(value glua.LValue, depth int) (any, error) {
	charge(in.state, 1)
	switch value := value.(type) {
	case glua.LBool:
		return bool(value), nil
	case glua.LString:
		charge(in.state, len(value)/bytesPerStep)
		return toText(value)
	case glua.LNumber:
		x, err := toFloat(value)
		if err == nil && math.Abs(x) > maxExact {
			err = errors.New(tooLarge)
		}
		return x, err
	case *glua.LTable:
		if depth == maxValueDepth {
			return nil, fmt.Errorf("tables are nested more than %d deep", maxValueDepth)
		}
		return in.plainTable(value, depth+1)
	}
	return nil, fmt.Errorf("a %s cannot be saved", value.Type())
}

func (in *interpreter) plainTable(table *glua.LTable, depth int) (any, error) {
	var list []any
	object := map[string]any{}
	for key, value := table.Next(glua.LNil); key != glua.LNil; key, value = table.Next(key) {
		item, err := in.plain(value, depth)
		if err != nil {
			return nil, err
		}
		switch {
		case key == glua.LNumber(len(list)+1) && len(object) == 0:
			list = append(list, item)
		case key.Type() == glua.LTString && list == nil:
			name, err := in.plain(key, depth)
			if err != nil {
				return nil, err
			}
			object[name.(string)] = item
		default:
			return nil, errors.New("a saved table must be a list, or have only strings as keys")
		}
	}
	if list != nil {
		return list, nil
	}
	return object, nil
}
