package content

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// clientJSON returns the fields tagged "client" of every kind, with the hash of
// each zone's level, and the hash of all that.
//
// The hash is of the values and not of the files. Comments, layout and line
// ends do not change it, and neither does what only the server reads, so that
// a change to a loot table needs no new client and no nodes out of step.
func (s *Set) clientJSON() (data []byte, hash string, err error) {
	document := map[string]any{}
	for kind, value := range s.decoded {
		if hasClientFields(value.Type()) {
			document[kind] = forClient(value)
		}
	}
	for kind, extensions := range s.extensions {
		for _, value := range extensions {
			if s.decoded[kind].IsValid() && hasClientFields(value.Type()) {
				document[kind] = merge(document[kind], forClient(value))
			}
		}
	}
	document["movement"] = s.Movement.ForClient()
	for _, zone := range s.Zones {
		if zone.Level != nil {
			object := document["zones"].(map[string]any)[zone.ID].(map[string]any)
			delete(object, "terrain")
			object["level"], object["level_hash"] = zone.LevelFile, zone.Level.Hash
		}
	}
	if data, err = json.Marshal(document); err != nil {
		return nil, "", fmt.Errorf("encode the client's content: %w", err)
	}
	sum := sha256.Sum256(data)
	hash = hex.EncodeToString(sum[:8])
	document["hash"] = hash
	data, err = json.Marshal(document)
	return data, hash, err
}

// merge returns b with what a has besides, at any depth.
func merge(a, b any) any {
	from, _ := a.(map[string]any)
	if to, isObject := b.(map[string]any); isObject {
		for key, value := range from {
			if other, both := to[key]; both {
				value = merge(value, other)
			}
			to[key] = value
		}
	}
	return b
}

func hasClientFields(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice:
		return hasClientFields(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(fieldsOf(t), func(f field) bool { return f.client })
	default:
		return false
	}
}

func forClient(v reflect.Value) any {
	if place, ok := v.Interface().(game.Place); ok {
		if place.Marker != "" {
			return place.Marker
		}
		return place.Coordinates
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return forClient(v.Elem())
	case reflect.Struct:
		object := map[string]any{}
		for _, f := range fieldsOf(v.Type()) {
			if f.client {
				object[f.key] = forClient(v.Field(f.index))
			}
		}
		return object
	case reflect.Map:
		object := make(map[string]any, v.Len())
		for key, value := range v.Seq2() {
			object[key.String()] = forClient(value)
		}
		return object
	case reflect.Slice, reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = forClient(v.Index(i))
		}
		return list
	default:
		if d, ok := v.Interface().(time.Duration); ok {
			return d.Seconds()
		}
		return v.Interface()
	}
}
