package clienttest

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// A group that carries a Vector2 both ways. TestGodotTutorials adds it to the server
// that it builds.
const (
	aimContract = `{"output": {"go": "aim", "gdscript": "../mygame/aim"}, "groups": [{"name": "Aim", "methods": [
	{"name": "turn", "from": "client", "transfer": "reliable", "rate": 1, "burst": 3, "args": ["way: Vector2"]},
	{"name": "turned", "from": "server", "transfer": "reliable", "args": ["way: Vector2"]}]}]}`

	aimPlugin = `package main

import (
	"example.com/myserver/aim"
	"github.com/waystone-mmo/waystone/game"
)

var aimPlugin = game.Plugin{ID: "aim", Version: "0.1.0", Setup: func(s game.Setup) error {
	aim.OnAimTurn(s, func(p game.Player, way game.Vec2) error {
		aim.AimTurned(p, game.Vec2{X: -way.Y, Y: way.X})
		return nil
	})
	return nil
}}
`

	aimScript = `
func _enter_tree() -> void:
	var aim: Variant = Waystone.group(preload("res://aim/aim.gd"))
	aim.on_turned.connect(func(way: Vector2) -> void: print("turned ", way))
	Waystone.joined.connect(func() -> void: aim.send_turn(Vector2(1.5, 2.25)))
`
)

func (r *realm) aimAsBot() {
	r.Helper()
	args := []game.Arg{{Name: "way", Type: game.TypeVector2}}
	aim := &game.Group{Name: "Aim", Methods: []game.Method{
		{Name: "turn", Args: args, FromClient: true, Reliable: true},
		{Name: "turned", Args: args, Reliable: true},
	}}
	bot, err := bots.Join(r.Context(), r.hero("Bob").pass(), bots.Options{Groups: []*game.Group{rpc.Session, rpc.World, aim}})
	r.check(err)
	defer bot.Close()
	r.check(bot.Call(aim, "turn", game.Vec2{X: 1.5, Y: 2.25}))
	call, err := bot.Next(r.Context(), aim, "turned")
	r.check(err)
	if got, want := call.Vec2(0), (game.Vec2{X: -2.25, Y: 1.5}); got != want {
		r.Errorf("the bot was sent %v, want %v", got, want)
	}
}
