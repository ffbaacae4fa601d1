package recording

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/moderation/clip"
)

// A body is an entity whose step runs at each tick.
type body struct {
	Track
	who  Identity
	at   Pose
	step func(*body)
}

func (b *body) Identity() Identity { return b.who }
func (b *body) Pose() Pose         { return b.at }

// A stage is a zone with a clock of its own.
type stage struct {
	*Recorder
	library Library
	time    time.Time
	bodies  []*body
}

func newStage() *stage {
	s := &stage{time: time.UnixMilli(1_900_000_000_000)}
	s.Recorder = s.library.NewRecorder("meadow", "", func() time.Time { return s.time })
	return s
}

// add makes a player, unless characterID is 0.
func (s *stage) add(name string, characterID int64, x float64) *body {
	b := &body{who: Identity{uint32(len(s.bodies) + 1), clip.Entity, name, characterID, characterID}, at: Pose{X: x}}
	if characterID != 0 {
		b.who.Kind = clip.Player
	}
	s.bodies = append(s.bodies, b)
	s.Add(&b.Track, b, characterID != 0)
	return b
}

func (s *stage) run(d time.Duration) {
	for ; d > 0; d -= movement.Step {
		s.time = s.time.Add(movement.Step)
		s.Advance()
		for _, b := range s.bodies {
			if b.step != nil {
				b.step(b)
			}
		}
		s.Sample()
	}
}

func (s *stage) cut(characterIDs ...int64) (*clip.Clip, []clip.Line) {
	return s.reel.Cut(s.time.Add(-Span), characterIDs...)
}

func (s *stage) say(b *body, channel, text string, listenerID int64) {
	s.Say(clip.Line{Channel: channel, Speaker: b.who.Name, Text: text, CharacterID: b.who.CharacterID, ListenerID: listenerID})
}

func actor(c *clip.Clip, name string) clip.Actor {
	if at := slices.IndexFunc(c.Actors, func(a clip.Actor) bool { return a.Name == name }); at >= 0 {
		return c.Actors[at]
	}
	return clip.Actor{}
}

func east(metresASecond float64) func(*body) {
	return func(b *body) { b.at.X += metresASecond / movement.TickRate }
}

func TestAClipHasTheLastFiveMinutesOfWhatWasNear(t *testing.T) {
	s := newStage()
	rock, ann := s.add("Rock", 0, 420), s.add("Ann", 1, 0)
	s.add("Far", 2, -500)
	rock.SetValue("health", 30, 40)
	ann.step, ann.at.Yaw = east(1), -math.Pi/2
	s.run(9 * time.Minute)
	full := s.reel.Size()
	s.run(time.Minute)
	if grown := s.reel.Size(); grown > full*11/10 {
		t.Errorf("the reel grows from %d to %d bytes", full, grown)
	}

	c, _ := s.cut(1)
	if !c.Start.Equal(s.time.Add(-Span)) || c.Length != int32(Span.Milliseconds()) || len(c.Actors) != 2 {
		t.Fatalf("it starts at %v, lasts %d ms and has %d actors", c.Start, c.Length, len(c.Actors))
	}
	poses := actor(c, "Ann").Poses
	for _, p := range poses[1:] {
		if want := 30_000 + p.At/10; p.X != want || p.Yaw != 270 {
			t.Fatalf("%+v, want X %d", p, want)
		}
	}
	if len(poses) < 1500 {
		t.Errorf("Ann has %d poses", len(poses))
	}
	// She comes within 64 m of the rock 56 s into the clip, and is past it 128 s later.
	got := actor(c, "Rock")
	if p := got.Poses; len(p) != 2 || p[0].At/2000 != 28 || p[0].X != 42_000 || p[1].At/2000 != 92 || p[1].State != clip.Absent {
		t.Errorf("the rock's poses are %+v", p)
	}
	if v := got.Values; len(v) != 1 || len(v[0].Readings) != 1 || v[0].Readings[0].Value != 30 || v[0].Readings[0].Limit != 40 {
		t.Errorf("its values, which were set before the ring's start, are %+v", v)
	}
}

func TestEventsAndLinesStayWithTheRightPeople(t *testing.T) {
	s := newStage()
	ann, bob, cy, far := s.add("Ann", 1, 0), s.add("Bob", 2, 3), s.add("Cy", 3, 6), s.add("Far", 4, 300)
	wolf := s.add("Wolf", 0, 5)
	s.run(time.Second)
	wolf.SetValue("health", 0, 40)
	wolf.Event("death", &bob.Track, "")
	s.Remove(&wolf.Track)
	arrow := s.add("Arrow", 0, 1) // in the wolf's slot
	arrow.Event("hit", &wolf.Track, strings.Repeat("é", 100)+"\n")
	far.Event("ability", &ann.Track, "Snipe\u202e")
	far.Event("dance", nil, "")
	s.say(cy, "local", "near", 0)
	s.say(far, "local", "out of earshot", 0)
	s.say(far, "zone", "loud", 0)
	s.say(bob, "whisper", "between them", 1)
	s.say(cy, "whisper", "from another", 1)
	s.say(bob, "party", "to another", 3)
	s.run(time.Second)

	c, lines := s.cut(1, 2)
	var got []string
	for _, e := range c.Events {
		target := "nobody"
		if e.Target != clip.Nobody {
			target = c.Actors[e.Target].Name
		}
		got = append(got, fmt.Sprint(c.Actors[e.Actor].Name, " ", e.Kind, " ", target, " ", len(e.Text)))
	}
	for _, line := range lines {
		got = append(got, line.Text)
	}
	if want := []string{"Wolf death Bob 0", "Arrow hit nobody 120", "Far ability Ann 5", "near", "loud", "between them"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if w := actor(c, "Wolf"); len(w.Values) != 1 || w.Poses[len(w.Poses)-1].State != clip.Absent || len(actor(c, "Far").Poses) != 0 {
		t.Errorf("the wolf is %+v, and Far %+v", w, actor(c, "Far"))
	}
}

func TestAnEmptyZoneRecordsNothingAndThenForgets(t *testing.T) {
	s := newStage()
	wolf := s.add("Wolf", 0, 5)
	wolf.step = func(b *body) {
		b.at.Z += 0.001
		b.Event("howl", nil, "")
	}
	if allocations := testing.AllocsPerRun(1, func() { s.run(time.Minute) }); allocations > 0 || len(s.library.Reels()) > 0 {
		t.Fatalf("with no player, it made %v allocations and has %d reels", allocations, len(s.library.Reels()))
	}

	for range 2 {
		ann := s.add("Ann", 1, 0)
		s.Flush()
		s.run(10 * time.Second)
		s.Remove(&ann.Track)
		size := s.reel.Size()
		if s.run(time.Minute); s.reel.Size() != size {
			t.Errorf("after she has left, it grows from %d to %d bytes", size, s.reel.Size())
		}
	}
	c, _ := s.cut(1)
	if c.Length != 80_000 || len(actor(c, "Ann").Poses) != 4 || len(c.Events) != 400 {
		t.Fatalf("her two visits give %d ms, %d events and %+v", c.Length, len(c.Events), actor(c, "Ann"))
	}
	s.run(kept)
	if c, _ := s.cut(1); c != nil || s.reel.Size() != 0 || s.reel.Has(1) {
		t.Errorf("%d bytes are left", s.reel.Size())
	}
}

func TestAClosedZonesReelLastsAsLongAsAClipReaches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage()
		s.add("Ann", 1, 0)
		s.run(time.Second)
		s.Close()
		time.Sleep(Span - time.Second)
		if reels := s.library.Reels(); len(reels) != 1 || !reels[0].Has(1) {
			t.Fatal("it has gone early")
		}
		if time.Sleep(2 * time.Second); len(s.library.Reels()) != 0 {
			t.Error("it is still there")
		}
	})
}

func TestAClockThatIsSetBackStartsTheReelAfresh(t *testing.T) {
	s := newStage()
	s.add("Ann", 1, 0).step = east(1)
	s.run(30 * time.Second)
	s.time = s.time.Add(-time.Hour)
	s.run(5 * time.Second)
	if c, _ := s.cut(1); c == nil || c.Length < 4500 || c.Length > 5000 {
		t.Errorf("got %+v", c)
	}
}

// crowd fills 512 m square with players who walk and turn, and each second strike and are hurt.
func crowd(players int) *stage {
	s := newStage()
	for i := range players {
		b := s.add(fmt.Sprint("Player", i), int64(i+1), float64(i*37%512))
		b.at.Z = float64(i * 101 % 512)
		tick, dx, dz := i, 0.0, 0.0
		b.step = func(b *body) {
			if tick++; tick%40 == 0 {
				b.at.Yaw += 2.4
				dx, dz = math.Sincos(b.at.Yaw)
			}
			b.at.X, b.at.Y, b.at.Z = b.at.X+dx/4, b.at.Y+dx/20, b.at.Z+dz/4
			if tick%20 == 0 {
				foe := &s.bodies[(i+1)%players].Track
				b.Event("ability", foe, "Strike")
				b.Event("damage", foe, fmt.Sprint(tick%17))
				b.SetValue("health", float64(tick%150), 150)
			}
		}
	}
	return s
}

// The race detector holds this to its promise.
func TestClipsAreCutWhileTheZoneGoesOn(t *testing.T) {
	s := crowd(2 * maxNear)
	s.run(time.Second)
	var ticking sync.WaitGroup
	ticking.Go(func() { s.run(15 * time.Second) })
	for range 3 {
		c, _ := s.reel.Cut(time.Time{}, 1, 2)
		data, texts, _ := clip.Encode(c)
		if _, err := clip.Decode(data, texts); err != nil {
			t.Error(err)
		}
	}
	ticking.Wait()
}

func TestWhatOneEntityRecordsIsBounded(t *testing.T) {
	s := newStage()
	ann := s.add("Ann", 1, 0)
	for i := range 1000 {
		ann.SetValue(fmt.Sprint("value", i), math.Inf(1), 0)
		if ann.SetValue("value0", math.NaN(), 0); ann.Spend() {
			ann.Event("spam", nil, "")
		}
	}
	for range 1000 {
		s.add("Rat", 0, 1)
	}
	s.run(2 * time.Second)
	c, _ := s.cut(1)
	if _, _, err := clip.Encode(c); err != nil || len(c.Events) != maxEvents || len(actor(c, "Ann").Values) != maxValues || len(c.Actors) > 2*(maxNear+maxEntering) {
		t.Errorf("%d events, %d values and %d actors: %v", len(c.Events), len(actor(c, "Ann").Values), len(c.Actors), err)
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkFullRing fills the ring of 2,500 players who all fight, and cuts clips from it.
func BenchmarkFullRing(b *testing.B) {
	const players = 2500
	before := liveHeap()
	s := crowd(players)
	s.run(kept + blockLength)
	memory := liveHeap() - before
	var data []byte
	for b.Loop() {
		c, _ := s.cut(1, 2)
		data, _, _ = clip.Encode(c)
	}
	b.ReportMetric(memory/players/1000, "KB/player")
	b.ReportMetric(float64(len(data))/1000, "KB/clip")
}
