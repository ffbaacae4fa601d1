package game_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

type gear struct {
	Shiny   bool
	Charges int64
	Weight  float64
	Maker   string
	Aim     game.Vec2
	Glow    game.Vec3
	Runes   []int64
	Worn    map[string]string
}

var gearComponent = game.NewComponent[gear]("Gear", game.AudienceEveryone,
	game.Arg{Name: "shiny", Type: "bool"}, game.Arg{Name: "charges", Type: "int"}, game.Arg{Name: "weight", Type: "float"},
	game.Arg{Name: "maker", Type: "String"}, game.Arg{Name: "aim", Type: "Vector2"}, game.Arg{Name: "glow", Type: "Vector3"},
	game.Arg{Name: "runes", Type: "Array[int]"}, game.Arg{Name: "worn", Type: "Dictionary[String, String]"})

type note struct{ Text string }

func noteComponent(name string, audience game.Audience) game.Component[note] {
	return game.NewComponent[note](name, audience, game.Arg{Name: "text", Type: "String"})
}

func TestTypedComponentsReachClients(t *testing.T) {
	mark := game.NewComponent[struct{}]("Mark", game.AudienceEveryone)
	w := world(t, func(s game.Setup) {
		gearComponent.Serve(s)
		gearComponent.Serve(s)
		mark.Serve(s)
		// This has the kind that Gear would have had.
		game.Replicate(s, 255, func(dst []byte, n *int) []byte { return append(dst, byte(*n)) })
	})
	ann := w.Join(gametest.Character{Name: "Ann"})
	z := ann.Player().Zone()
	chest := spawn(t, z, "chest", z.SpawnPoint())
	want := gear{true, math.MinInt64, 2.5, "Zoë", game.Vec2{X: 1, Y: -2}, game.Vec3{Z: 3}, []int64{-1, 300}, map[string]string{"head": "cap", "": "x"}}
	equal(t, gearComponent.Set(chest, want), nil)
	equal(t, mark.Set(chest, struct{}{}), nil)
	game.Set(chest, 7)
	w.Advance(time.Second)
	got, _ := gametest.Read(ann, chest, gearComponent)
	_, marked := gametest.Read(ann, chest, mark)
	equal(t, got, want)
	equal(t, []any{marked, ann.Component(chest, 255)}, []any{true, []byte{7}})

	// A value is a copy, on its way in and out.
	want.Worn["head"] = "crown"
	held, _ := gearComponent.Get(chest)
	held.Worn["head"] = "helm"
	equal(t, gearComponent.Update(chest, func(g *gear) { g.Worn["feet"] = "boots" }), nil)
	equal(t, gearComponent.Update(ann.Player(), func(g *gear) { g.Worn["feet"] = "clogs" }), nil)
	mark.Unset(chest)
	w.Step()
	got, _ = gametest.Read(ann, chest, gearComponent)
	_, marked = gametest.Read(ann, chest, mark)
	equal(t, got.Worn, map[string]string{"head": "cap", "": "x", "feet": "boots"})
	equal(t, []bool{marked, mark.Has(chest), gearComponent.Has(ann.Player())}, []bool{false, false, true})
}

func TestComponentsGoOnlyToTheirAudience(t *testing.T) {
	diary, orders := noteComponent("Diary", game.AudienceOwner), noteComponent("Orders", game.AudienceRule)
	allies := map[string]bool{"Bob": true}
	w := gametest.New(t, gametest.Config{AllowPanics: true, Plugins: []game.Plugin{plugin("test", func(s game.Setup) {
		diary.Serve(s)
		orders.ServeTo(s, func(viewer game.Player, _ game.Entity) bool {
			if viewer.Name() == "Dan" {
				panic("a rule that panics allows nobody")
			}
			return allies[viewer.Name()]
		})
	})}})
	var clients []*gametest.Client
	for _, name := range []string{"Ann", "Bob", "Cat", "Dan"} {
		clients = append(clients, w.Join(gametest.Character{Name: name}))
	}
	ann := clients[0].Player()
	texts := func(component game.Component[note]) (seen []string) {
		w.Advance(500 * time.Millisecond)
		for _, c := range clients {
			value, _ := gametest.Read(c, ann, component)
			seen = append(seen, value.Text)
		}
		return seen
	}
	equal(t, diary.Set(ann, note{"dear"}), nil)
	equal(t, orders.Set(ann, note{"dawn"}), nil)
	equal(t, texts(diary), []string{"dear", "", "", ""})
	equal(t, texts(orders), []string{"", "dawn", "", ""})
	allies = map[string]bool{"Cat": true}
	equal(t, texts(orders), []string{"", "", "dawn", ""})
}

func TestABadValueChangesNothing(t *testing.T) {
	notes := []game.Component[note]{noteComponent("A", game.AudienceEveryone), noteComponent("B", game.AudienceEveryone), noteComponent("C", game.AudienceEveryone)}
	w := world(t, func(s game.Setup) {
		for _, c := range []*game.Schema{gearComponent.Schema, notes[0].Schema, notes[1].Schema, notes[2].Schema} {
			c.Serve(s)
		}
	})
	z := w.Zone("meadow")
	e := spawn(t, z, "chest", z.SpawnPoint())
	equal(t, gearComponent.Set(e, gear{Charges: 1}), nil)
	for want, value := range map[string]gear{
		"Gear.weight: NaN":    {Weight: math.NaN()},
		"Gear.glow: 1e+39":    {Glow: game.Vec3{Y: 1e39}},
		"Gear.maker: a text":  {Maker: "\xff"},
		"Gear.worn: a text":   {Worn: map[string]string{"\x00": ""}},
		"and the limit is 25": {Runes: make([]int64, 300)},
	} {
		failsWith(t, gearComponent.Set(e, value), want)
	}
	long := note{strings.Repeat("x", 250)}
	equal(t, []error{notes[0].Set(e, long), notes[1].Set(e, long)}, []error{nil, nil})
	failsWith(t, notes[2].Set(e, long), "bytes together")
	failsWith(t, noteComponent("D", game.AudienceEveryone).Set(e, note{}), "no plugin serves")
	got, _ := gearComponent.Get(e)
	equal(t, got, gear{Charges: 1})
	equal(t, notes[2].Has(e), false)

	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "gearComponent.Set") {
			t.Errorf("game.Set of a value that clients would never get gave %q", message)
		}
	}()
	game.Set(e, gear{})
}

func TestMistakesInServingAreNamed(t *testing.T) {
	open, ruled := noteComponent("Note", game.AudienceEveryone), noteComponent("Note", game.AudienceRule)
	always := func(game.Player, game.Entity) bool { return true }
	for want, setup := range map[string]func(game.Setup){
		"two different components are named Note": func(s game.Setup) { open.Serve(s); ruled.ServeTo(s, always) },
		"call ServeTo with one":                   ruled.Serve,
		`make it "rule" in the contract`:          func(s game.Setup) { open.ServeTo(s, always) },
		"its rule already":                        func(s game.Setup) { ruled.ServeTo(s, always); ruled.ServeTo(s, always) },
		"more than 240 components": func(s game.Setup) {
			for i := range 241 {
				noteComponent(strings.Repeat("N", i+1), game.AudienceEveryone).Serve(s)
			}
		},
	} {
		failsWith(t, gametest.Check(gametest.Config{Plugins: []game.Plugin{plugin("test", setup)}}), want)
	}
}

func FuzzDecodeComponent(f *testing.F) {
	f.Add(append(make([]byte, 27), 1, 4, 1, 1, 'k', 1, 'v'))
	f.Add(append(make([]byte, 27), 0xff, 0xff, 0xff, 0xff, 0x7f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, ok := gearComponent.Decode(data); !ok {
			return
		}
		_, shorter := gearComponent.Decode(data[:len(data)-1])
		if _, longer := gearComponent.Decode(append(data, 0)); shorter || longer {
			t.Errorf("a byte less decodes: %v; a byte more: %v", shorter, longer)
		}
	})
}

// A tick of a zone whose 10,000 entities carry a component that does not change.
func BenchmarkUnchangedComponents(b *testing.B) {
	type raw struct{ health byte }
	for _, way := range []string{"none", "typed", "replicated"} {
		b.Run(way, func(b *testing.B) {
			w := gametest.New(b, gametest.Config{Plugins: []game.Plugin{plugin("test", func(s game.Setup) {
				gearComponent.Serve(s)
				game.Replicate(s, game.FirstCustomKind, func(dst []byte, r *raw) []byte { return append(dst, r.health) })
			})}})
			for i := range 10_000 {
				e, _ := w.Zone("meadow").Spawn(game.Spawn{Position: game.Vec3{X: float64(10 + i%200), Z: float64(10 + i/200)}})
				switch way {
				case "typed":
					gearComponent.Set(e, gear{Worn: map[string]string{"head": "cap", "feet": "boots"}})
				case "replicated":
					game.Set(e, raw{1})
				}
			}
			for b.Loop() {
				w.Step()
			}
		})
	}
}
