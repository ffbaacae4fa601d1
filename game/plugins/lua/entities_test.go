package lua_test

import (
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

type pools struct {
	Slot1   string
	Current map[string]int64
}

var poolsComponent = game.NewComponent[pools]("Pools", game.AudienceOwner,
	game.Arg{Name: "slot_1", Type: "String"}, game.Arg{Name: "current", Type: "Dictionary[String, int]"})

var poolsPlugin = game.Plugin{ID: "pools", Setup: func(s game.Setup) error {
	poolsComponent.Serve(s)
	return nil
}}

func TestScriptsSetAndReadComponents(t *testing.T) {
	f := start(t, asCommand(`
		p:tell(tostring(p:component("Pools")))
		p:set_component("Pools", {slot_1 = "cap", current = {mana = 1, rage = 2}})
		p:set_component("Pools", {current = {mana = 30}})
		p:tell(p:component("Pools").slot_1 .. p:component("Pools").current.mana)
		p:set_label("gone")
		p:set_component("Label", nil)
		p:tell(tostring(p:component("Label")))
		for _, bad in ipairs{{"Pool", {}}, {"Pools", {slot = 1}}, {"Pools", {current = {mana = 1.5}}}, {"Pools", {slot_1 = ("x"):rep(300)}}, {"Pools", 3}} do
			p:tell(select(2, pcall(p.set_component, p, bad[1], bad[2])))
		end`), poolsPlugin)
	f.run("go")
	told := f.alice.Told()
	wants := []string{"nil", "cap30", "nil", "use Label, Pools", `no field "slot"`, "Pools.current: mana", "the limit is 254", "a table or nil"}
	if len(told) != len(wants) {
		t.Fatalf("Alice was told %q", told)
	}
	for i, want := range wants {
		contains(t, told[i], want)
	}
	f.Step()
	if got, _ := gametest.Read(f.alice, f.alice.Player(), poolsComponent); got.Slot1 != "cap" || len(got.Current) != 1 || got.Current["mana"] != 30 {
		t.Errorf("Alice sees %v", got)
	}
}

func TestScriptsAttachAndShoot(t *testing.T) {
	f := start(t, asCommand(`
		local at = p:position()
		for i, name in ipairs{"cat", "rat"} do
			local e = zone.spawn{name = name, position = at}
			e:set_hitbox{radius = 0.5, height = 9}
			e:set_position{x = at.x + 3 * i, y = at.y, z = at.z}
		end
		local flag = zone.spawn{name = "flag", position = at}
		flag:attach_to(p, {y = 2})
		p:tell(flag:parent():name() .. " has " .. #p:attached() .. ": " .. select(2, p:attach_to(flag, {})))
		flag:detach()
		zone.launch{
			name = "bolt", owner = p, from = {x = at.x, y = at.y + 5, z = at.z}, velocity = {x = 20},
			hits = function(target) return target:name() == "rat" end,
			done = function(impact) p:tell("done: " .. impact.target:name()) end,
		}`)+`
		on("detached", function(e) e.parent:tell("dropped " .. e.entity:name()) end)
		on("impact", function(e) e.owner:tell(e.projectile:name() .. " landed") end)`)
	f.run("go")
	f.Advance(time.Second)
	f.told("Alice has 1: Nothing can be attached to itself, or to what it carries.", "dropped flag", "done: rat", "bolt landed")
}
