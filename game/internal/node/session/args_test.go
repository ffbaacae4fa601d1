package session

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

func TestFromGodot(t *testing.T) {
	for name, tc := range map[string]struct {
		declared game.Type
		sent     []any
		want     any // nil if refused
	}{
		"an int for a float":     {game.TypeFloat, []any{int64(2)}, 2.0},
		"a float for an int":     {game.TypeInt, []any{2.0}, nil},
		"every digit":            {game.TypeInt, []any{int64(9007199254740993)}, int64(9007199254740993)},
		"no bytes":               {game.TypeBytes, nil, []byte{}},
		"a StringName":           {game.TypeString, []any{godot.StringName("a")}, "a"},
		"null":                   {game.TypeString, []any{nil}, nil},
		"a vector":               {game.TypeVector3, []any{godot.Vector3{X: 1}}, game.Vec3{X: 1}},
		"an infinite vector":     {game.TypeVector3, []any{godot.Vector3{Y: math.Inf(1)}}, nil},
		"a 2D vector":            {game.TypeVector2, []any{godot.Vector2{X: 1, Y: -2}}, game.Vec2{X: 1, Y: -2}},
		"NaN in a 2D vector":     {game.TypeVector2, []any{godot.Vector2{Y: math.NaN()}}, nil},
		"a 3D vector for 2D":     {game.TypeVector2, []any{godot.Vector3{}}, nil},
		"NaN deep in an array":   {game.TypeArray, []any{[]any{[]any{math.NaN()}}}, nil},
		"a typed array":          {game.TypeArray, []any{godot.TypedArray{Values: []any{int64(1)}}}, []any{int64(1)}},
		"a dictionary":           {game.TypeDictionary, []any{godot.Dictionary{{Key: godot.StringName("k"), Value: true}}}, map[string]any{"k": true}},
		"a dictionary's int key": {game.TypeDictionary, []any{godot.Dictionary{{Key: int64(1), Value: true}}}, nil},
	} {
		var got any
		if args, err := FromGodot([]game.Arg{{Name: "x", Type: tc.declared}}, tc.sent); err == nil {
			got = args[0]
		}
		if diff := cmp.Diff(tc.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
