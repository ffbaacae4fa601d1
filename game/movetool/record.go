package movetool

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

// legSteps is how long a body wanders before it is put somewhere else.
const legSteps = 4 * movement.TickRate

// A walk is the steps of one profile in one zone, as check_moves.gd reads it.
type walk struct {
	Terrain *terrain.Params `json:"terrain,omitempty"`
	Level   string          `json:"level,omitempty"`
	Steps   []step          `json:"steps"`

	zone    *content.Zone
	profile *movement.Profile
}

type step struct {
	Before []byte `json:"before"`
	// Input is X, Y, Z and the buttons.
	Input [4]int                  `json:"input"`
	Moves [movement.MaxMoves]int8 `json:"moves"`

	after result
}

// record walks at random, and counts the steps in which each move did anything.
func record(set *content.Set, steps int, seed uint64) (walks []walk, acted map[string]int) {
	random, acted := rand.New(rand.NewPCG(seed, 0)), map[string]int{}
	for _, p := range set.Movement.Profiles {
		watched := *p
		watched.Moves = slices.Clone(p.Moves)
		for i, move := range p.Moves {
			watched.Moves[i].Step = func(m *movement.MoveStep) {
				before := *m
				if move.Step(m); !reflect.DeepEqual(*m, before) {
					acted[move.Name]++
				}
			}
		}
		for _, z := range set.Zones {
			walks = append(walks, walk{zone: z, profile: p, Steps: wander(z, &watched, steps, random)})
		}
	}
	return walks, acted
}

func wander(z *content.Zone, p *movement.Profile, count int, random *rand.Rand) []step {
	ground, steps := z.Space.For(p), make([]step, count)
	var s movement.State
	var in movement.Input
	for i := range steps {
		if i%legSteps == 0 || ground.Fell(s.Body) {
			s = movement.State{Body: somewhere(z, ground, i/legSteps%2 == 1, random)}
			s.SetProfile(p)
		}
		if random.IntN(6) == 0 {
			in = randomInput(random)
		}
		interfere(&s, random)
		steps[i] = step{Before: s.Append(nil), Input: [4]int{int(in.X), int(in.Y), int(in.Z), int(in.Buttons)}, Moves: in.Moves}
		s.Advance(in, ground)
		steps[i].after = result{s.Append(nil), s.Checksum()}
	}
	return steps
}

// somewhere returns a random place to stand, which is in the water if that is asked
// for and can be found.
func somewhere(z *content.Zone, ground space.Space, wet bool, random *rand.Rand) movement.Body {
	at := z.SpawnPoint.Position
	found, box := movement.Body{X: at.X, Y: at.Y, Z: at.Z}, ground.Bounds()
	if wet && z.Level != nil && len(z.Level.Water) > 0 {
		box = z.Level.Water[random.IntN(len(z.Level.Water))].Box
	}
	for range 20 {
		size := box.Size()
		point := box.Min.Add(geom.Vec{X: size.X * random.Float64(), Y: size.Y * random.Float64(), Z: size.Z * random.Float64()})
		if b, ok := ground.Place(point); ok {
			if found = b; ground.Dry(b) != wet {
				break
			}
		}
	}
	return found
}

func randomInput(random *rand.Rand) movement.Input {
	in := movement.Input{Buttons: movement.Buttons(random.IntN(8))}
	if random.IntN(5) > 0 {
		in.X, in.Z = int8(random.Int()), int8(random.Int())
	}
	if random.IntN(2) > 0 {
		in.Y = int8(random.Int())
	}
	for i := range in.Moves {
		in.Moves[i] = [...]int8{0, 1, 1, int8(random.Int())}[random.IntN(4)]
	}
	return in
}

// interfere now and then does to a body what a plugin may.
func interfere(s *movement.State, random *rand.Rand) {
	switch speed := func() float64 { return 30*random.Float64() - 15 }; random.IntN(100) {
	case 0:
		s.NextPush = movement.Push{X: speed(), Y: speed(), Z: speed(), Steps: uint8(1 + random.IntN(8)), Wait: uint8(random.IntN(4))}
	case 1, 2:
		percent := [...]int{0, random.IntN(movement.MaxPercent)}[min(random.IntN(4), 1)]
		s.Modify(movement.Modifier{Name: string(rune('a' + random.IntN(3))), Percent: uint16(percent), Steps: uint32(1 + random.IntN(20))})
	}
}
