package zone

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

type (
	vitals struct{ health uint32 }
	brain  struct{ awake bool }
)

// A crowd is a zone of walking players and sleeping monsters. Everyone has a
// replicated component, a system looks at each monster, and players have state.
type crowd struct {
	*Zone
	payload []byte
}

func newCrowd(t testing.TB, players, monsters int) *crowd {
	var notes game.State[game.Player, []string]
	z := open(t, load(t, declare("crowd", func(s game.Setup) {
		notes = game.PlayerState[[]string](s, "notes")
		game.Replicate(s, game.FirstCustomKind, func(dst []byte, v *vitals) []byte { return binary.LittleEndian.AppendUint32(dst, v.health) })
		s.System("think", func(z game.Zone) {
			for e, b := range game.All[brain](z) {
				if b.awake {
					e.Walk(z.SpawnPoint(), 3)
				}
			}
		})
	})), nil)
	anywhere := func() game.Vec3 { return game.Vec3{X: z.rand.Float64() * z.Size(), Z: z.rand.Float64() * z.Size()} }
	for i := range players {
		p := join(t, z, int64(i+1), Saved{Placed: true, Position: anywhere()})
		game.Set(p, vitals{100})
		notes.Set(p, []string{"one", "two"})
	}
	for range monsters {
		e, err := z.Spawn(game.Spawn{Name: "Wolf", Position: anywhere()})
		if err != nil {
			t.Fatal(err)
		}
		game.Set(e, vitals{30})
		game.Set(e, brain{})
	}
	c := &crowd{Zone: z}
	for range 5 {
		c.tick()
	}
	return c
}

// tick gives each player an input, turning every two seconds, and steps.
func (c *crowd) tick() Timing {
	for i, player := range c.players {
		p := player.(*Player)
		w, way := p.client.(*walker), game.Heading(float64(i)+float64(c.now/(2*time.Second)))
		w.outbox.Confirm(p.receipt.Applied)
		w.outbox.Push(movement.Toward(way.X, way.Z))
		c.payload = w.outbox.Append(c.payload[:0], movement.Ack{})
		w.inbox.Receive(c.payload)
	}
	return c.Step()
}

func (c *crowd) copyForSaving(saves []Saved) {
	for i, p := range c.players {
		saves[i] = p.(*Player).Saved()
	}
}

func TestTicksAndSavesAllocateNothingPerPlayer(t *testing.T) {
	const players = 200
	c, saves := newCrowd(t, players, players), make([]Saved, players)
	before := c.players[0].Position()
	// A cell of the grid may grow as someone walks into it.
	if allocations := testing.AllocsPerRun(10, func() {
		c.tick()
		c.copyForSaving(saves)
	}); allocations > players/20 {
		t.Errorf("a tick and a save of %d players made %v allocations", players, allocations)
	}
	if saves[0].Position == before {
		t.Error("nobody walked")
	}
}

func TestACrowdIsServedByPlaceAndNobodyIsMissed(t *testing.T) {
	c := newCrowd(t, crowdSize+1, 0)
	c.removePlayer(c.players[7].(*Player))
	for c.tick(); c.Zone.tick%sortTicks != sortTicks-1; {
		c.tick()
	}
	c.Zone.tick++
	c.sortCrowd()
	served := c.PlayersByPlace()
	if !slices.IsSortedFunc(served, func(a, b game.Player) int { return cmp.Compare(a.(*Player).seen.Cell(), b.(*Player).seen.Cell()) }) {
		t.Error("they are not in order of place")
	}
	if len(served) != crowdSize || slices.ContainsFunc(c.players, func(p game.Player) bool { return !slices.Contains(served, p) }) {
		t.Errorf("%d are served, and they are not the zone's %d", len(served), len(c.players))
	}
}

// BenchmarkStep leaves out the network and the encoding of snapshots.
func BenchmarkStep(b *testing.B) {
	for _, size := range [][2]int{{250, 0}, {2500, 0}, {2500, 2000}} {
		b.Run(fmt.Sprintf("players=%d,monsters=%d", size[0], size[1]), func(b *testing.B) {
			c := newCrowd(b, size[0], size[1])
			var total time.Duration
			b.ReportAllocs()
			for b.Loop() {
				total += c.tick().Total()
			}
			b.ReportMetric(0, "ns/op") // it would include making the inputs
			b.ReportMetric(float64(total)/float64(b.N*size[0]), "ns/player")
		})
	}
}

func BenchmarkSaveCopy(b *testing.B) {
	const players = 2500
	c, saves := newCrowd(b, players, 0), make([]Saved, players)
	c.copyForSaving(saves)
	b.ReportAllocs()
	for b.Loop() {
		c.copyForSaving(saves)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*players), "ns/player")
}
