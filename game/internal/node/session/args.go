package session

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
)

var errNotFinite = errors.New("a number is not finite")

// FromGodot turns a client's arguments, in place, into the Go types of package
// game, and fails unless they are the declared ones.
func FromGodot(declared []game.Arg, values []any) (_ []any, err error) {
	// Godot sends a lone empty PackedByteArray as no arguments at all.
	if len(values) == 0 && len(declared) == 1 && declared[0].Type == game.TypeBytes {
		return []any{[]byte{}}, nil
	}
	for i, value := range values {
		if n, isInt := value.(int64); isInt && i < len(declared) && declared[i].Type == game.TypeFloat {
			value = float64(n) // as GDScript itself would
		}
		if values[i], err = plain(value); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return values, zone.CheckArgs(game.Method{Args: declared}, values)
}

// plain converts one value. The decoder has bounded its depth.
func plain(value any) (_ any, err error) {
	switch v := value.(type) {
	case bool, int64, string, []byte, []int64, []string:
		return v, nil
	case godot.StringName:
		return string(v), nil
	case float64:
		return v, finite(v)
	case godot.Vector2:
		return game.Vec2(v), finite(v.X, v.Y)
	case godot.Vector3:
		return game.Vec3(v), finite(v.X, v.Y, v.Z)
	case godot.TypedArray:
		return plain(v.Values)
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			v[i], err = plain(v[i])
		}
		return v, err
	case godot.TypedDictionary:
		return plain(v.Entries)
	case godot.Dictionary:
		return plainDictionary(v)
	default:
		return nil, fmt.Errorf("the contract has no type for %T", value)
	}
}

func plainDictionary(entries godot.Dictionary) (map[string]any, error) {
	result := make(map[string]any, len(entries))
	for _, entry := range entries {
		key, _ := plain(entry.Key) // anything but a string fails below
		name, ok := key.(string)
		if !ok {
			return nil, fmt.Errorf("a dictionary's key is %T, not a string", entry.Key)
		}
		var err error
		if result[name], err = plain(entry.Value); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func finite(numbers ...float64) error {
	for _, n := range numbers {
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return errNotFinite
		}
	}
	return nil
}

// CheckSendable says why a call with these arguments could not be sent, if so.
func CheckSendable(args []any) error {
	size, err := godot.RPCSize(ToGodot(args))
	if err == nil && size > transport.MaxMessage {
		return fmt.Errorf("%w: a call of %d bytes, where %d are allowed", transport.ErrTooLarge, size, transport.MaxMessage)
	}
	return err
}

// ToGodot returns values as the encoder takes them. It leaves them unchanged,
// since a plugin may be sending the same ones to many players.
func ToGodot(values []any) []any {
	if !slices.ContainsFunc(values, hasVector) {
		return values
	}
	converted := make([]any, len(values))
	for i, value := range values {
		converted[i] = variant(value)
	}
	return converted
}

func hasVector(value any) bool {
	switch v := value.(type) {
	case game.Vec2, game.Vec3:
		return true
	case []any:
		return slices.ContainsFunc(v, hasVector)
	case map[string]any:
		for _, element := range v {
			if hasVector(element) {
				return true
			}
		}
	}
	return false
}

func variant(value any) any {
	switch v := value.(type) {
	case game.Vec2:
		return godot.Vector2(v)
	case game.Vec3:
		return godot.Vector3(v)
	case []any:
		return ToGodot(v)
	case map[string]any:
		converted := make(map[string]any, len(v))
		for key, element := range v {
			converted[key] = variant(element)
		}
		return converted
	default:
		return value
	}
}
