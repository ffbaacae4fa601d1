package space

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

var levelFiles = flag.String("levels", "", "a pattern of level files, to try at full length in place of the tests' own")

// eachLevel runs a test on the village, or on the files of -levels, with all doors open.
func eachLevel(t *testing.T, test func(t *testing.T, l *Level, full bool)) {
	if *levelFiles == "" {
		test(t, opened(village()), false)
		return
	}
	names, _ := filepath.Glob(*levelFiles)
	if len(names) == 0 {
		t.Fatalf("no file matches %s", *levelFiles)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			file, err := level.Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			test(t, opened(NewLevel(file, &movement.Default)), true)
		})
	}
}

// somewhere returns a body at a random place.
func somewhere(s Space, random *rand.Rand) movement.Body {
	for box := s.Bounds(); ; {
		if b, ok := s.Place(box.Min.Add(v(box.Size().X*random.Float64(), box.Size().Y*random.Float64(), box.Size().Z*random.Float64()))); ok {
			return b
		}
	}
}

func TestRandomBodiesStayOutOfSolids(t *testing.T) {
	eachLevel(t, func(t *testing.T, l *Level, full bool) {
		bodies, seconds := 10, 30
		if full {
			bodies, seconds = 200, 600
		}
		random, open, fell := rand.New(rand.NewPCG(1, 2)), l.Open, 0
		for range bodies {
			b := somewhere(l, random)
			for range seconds {
				bits := random.Uint32()
				in := movement.Input{X: int8(bits), Z: int8(bits >> 8), Buttons: movement.Buttons(bits >> 16)}
				for step := range movement.TickRate {
					before := b
					b = l.Move(b, in)
					// The rays cost far more than the step.
					if step == 0 || !l.Visible(before.Position().Up(1), b.Position().Up(1)) {
						if err := leveltest.CheckMove(l.File, &open, before.Position(), b.Position()); err != nil {
							t.Fatalf("from %+v with %+v: %v", before, in, err)
						}
					}
				}
				if l.Fell(b) {
					b, fell = somewhere(l, random), fell+1
				}
			}
		}
		t.Logf("%d bodies for %d s each, with %d falls out of the world", bodies, seconds, fell)
	})
}

func TestRandomWalksArrive(t *testing.T) {
	walk := func(t *testing.T, s Space, walks int) {
		random := rand.New(rand.NewPCG(3, 4))
		found, failed, tries := 0, 0, 0
		for ; found < walks; tries++ {
			if tries > 200*walks {
				t.Fatalf("only %d of %d pairs of places have a path", found, tries)
			}
			from, to := somewhere(s, random), somewhere(s, random).Position()
			if _, err := s.Path(from.Position(), to, math.MaxInt); err != nil {
				continue
			}
			found++
			if end, arrived := Walk(s, from, to); !arrived {
				failed++
				t.Errorf("from %.3f to %.3f, ended at %.3f", from.Position(), to, end.Position())
			}
		}
		t.Logf("%d of %d walks arrived, from %d pairs of places", found-failed, found, tries)
	}
	walk(t, island(), 100)
	eachLevel(t, func(t *testing.T, l *Level, full bool) {
		if full {
			walk(t, l, 1000)
		} else {
			walk(t, l, 100)
		}
	})
}
