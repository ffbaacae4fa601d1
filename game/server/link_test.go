package server

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/godot"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestCallsThatBreakTheContractAreDropped(t *testing.T) {
	r := newRealm(t)
	r.start()
	c := r.join(r.enrol(1)[0])

	r.check(c.Call(rpc.Chat, "said", "system", "", "the wrong direction"))
	r.check(c.Call(probeGroup, "ask", "hurt", int64(1)))
	r.check(c.Call(probeGroup, "ask", "hurt"))
	r.check(c.Call(probeGroup, "ask", "hurt", "", "one too many"))
	r.check(c.Call(rpc.World, "input", math.NaN()))
	for range 5 {
		r.check(c.Call(probeGroup, "rare"))
	}

	if health := r.ask(c, "look", "")["health"]; health != int64(100) {
		t.Errorf("a handler ran: health is %v", health)
	}
	if ran := r.probe.rare.Load(); ran != 2 {
		t.Errorf("a method with a burst of 2 ran %d times", ran)
	}
	for _, call := range c.Calls() {
		if call.Group == rpc.Chat {
			t.Errorf("the client heard %v", call.Args)
		}
	}
}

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
		"NaN deep in an array":   {game.TypeArray, []any{[]any{[]any{math.NaN()}}}, nil},
		"a typed array":          {game.TypeArray, []any{godot.TypedArray{Values: []any{int64(1)}}}, []any{int64(1)}},
		"a dictionary":           {game.TypeDictionary, []any{godot.Dictionary{{Key: godot.StringName("k"), Value: true}}}, map[string]any{"k": true}},
		"a dictionary's int key": {game.TypeDictionary, []any{godot.Dictionary{{Key: int64(1), Value: true}}}, nil},
	} {
		var got any
		if args, err := fromGodot([]game.Arg{{Name: "x", Type: tc.declared}}, tc.sent); err == nil {
			got = args[0]
		}
		if diff := cmp.Diff(tc.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
