package admission

import (
	"slices"
	"testing"
	"time"
)

func player(id int64) Applicant { return Applicant{Account: id, Character: id} }

func TestAnAccountHasAFewPlacesInsideAndInTheQueue(t *testing.T) {
	g, now := NewGate(1, 2), time.Now()
	for i, want := range []Verdict{{Enter: true}, {Place: 1}, {TooMany: true}} {
		if got := g.Enter(Applicant{Account: 7, Character: int64(i)}, now, 0); got != want {
			t.Errorf("character %d is told %+v", i, got)
		}
	}
	if got := g.Enter(Applicant{Account: 7, Character: 0}, now, 0); !got.Enter {
		t.Errorf("a reconnect is told %+v", got)
	}
	g.Count(now.Add(2 * queueTimeout))
	if got := g.Enter(Applicant{Account: 7, Character: 2}, now, 0); got.Place != 1 {
		t.Errorf("after the second gave up, the third is told %+v", got)
	}
}

func TestQueueIsFirstComeFirstServed(t *testing.T) {
	g, now := NewGate(1, 1), time.Now()
	expect := func(character int64, open bool, elsewhere int, want Verdict) {
		t.Helper()
		g.overloaded.Store(!open)
		if got := g.Enter(player(character), now, elsewhere); got != want {
			t.Fatalf("character %d is told %+v, want %+v", character, got, want)
		}
	}
	expect(1, true, 0, Verdict{Enter: true})
	for place := 1; place <= 4; place++ {
		expect(int64(1+place), true, 0, Verdict{Place: place})
	}
	expect(1, false, 0, Verdict{Enter: true}) // a reconnect, to an overloaded node
	g.Leave(player(1))
	expect(2, true, 0, Verdict{Place: 1})
	g.Leave(player(1))

	expect(3, true, 0, Verdict{Place: 2}) // the free place is not for whoever asks first
	expect(2, false, 0, Verdict{Place: 1})
	expect(2, true, 0, Verdict{Enter: true})
	expect(4, true, 1, Verdict{Place: 2})
	expect(3, true, 1, Verdict{Elsewhere: true})

	now = now.Add(queueTimeout)
	expect(5, true, 0, Verdict{Place: 2})
	now = now.Add(time.Second)
	if inside, queued := g.Count(now); inside != 1 || queued != 1 {
		t.Errorf("after 4 gave up, %d are in and %d wait", inside, queued)
	}
	expect(5, true, 0, Verdict{Place: 1})

	for character := range int64(maxQueue - 1) {
		g.Enter(player(100+character), now, 0)
	}
	expect(6, true, 0, Verdict{})
}

func TestOverloadTakesFiveSecondsEachWay(t *testing.T) {
	g := NewGate(1, 1)
	var got []byte
	for _, second := range "LLLL.LLLLL....L....." {
		g.Observe(second == 'L', 0)
		got = append(got, map[bool]byte{false: '.', true: 'O'}[g.Overloaded()])
	}
	if want := ".........OOOOOOOOOO."; !slices.Equal(got, []byte(want)) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFullNodeHasSomeSparePlacesForItsPrivateInstances(t *testing.T) {
	g, now := NewGate(1, 1), time.Now()
	g.Enter(Applicant{Account: -1, Character: -1}, now, 0)
	for id := range int64(leastSpare + 1) {
		got := g.Enter(Applicant{Account: id, Character: id, ForInstance: true}, now, 100)
		if want := (Verdict{Enter: id < leastSpare}); got != want {
			t.Fatalf("number %d gets %+v", id, got)
		}
	}
}
