package server

import (
	"slices"
	"testing"
	"time"
)

func TestQueueIsFirstComeFirstServed(t *testing.T) {
	a, now := newAdmission(1), time.Now()
	expect := func(character int64, open bool, elsewhere int, want verdict) {
		t.Helper()
		if got := a.ask(character, now, open, elsewhere); got != want {
			t.Fatalf("character %d is told %+v, want %+v", character, got, want)
		}
	}
	expect(1, true, 0, verdict{enter: true})
	for place := 1; place <= 4; place++ {
		expect(int64(1+place), true, 0, verdict{place: place})
	}
	expect(1, false, 0, verdict{enter: true}) // a reconnect, to an overloaded node
	a.leave(1)
	expect(2, true, 0, verdict{place: 1})
	a.leave(1)

	expect(3, true, 0, verdict{place: 2}) // the free place is not for whoever asks first
	expect(2, false, 0, verdict{place: 1})
	expect(2, true, 0, verdict{enter: true})
	expect(4, true, 1, verdict{place: 2})
	expect(3, true, 1, verdict{elsewhere: true})

	now = now.Add(queuePatience)
	expect(5, true, 0, verdict{place: 2})
	now = now.Add(time.Second)
	if inside, queued := a.count(now); inside != 1 || queued != 1 {
		t.Errorf("after 4 gave up, %d are in and %d wait", inside, queued)
	}
	expect(5, true, 0, verdict{place: 1})

	for character := range int64(maxQueue - 1) {
		a.ask(100+character, now, true, 0)
	}
	expect(6, true, 0, verdict{})
}

func TestOverloadTakesFiveSecondsEachWay(t *testing.T) {
	var s strain
	var got []byte
	for _, second := range "LLLL.LLLLL....L....." {
		got = append(got, map[bool]byte{false: '.', true: 'O'}[s.observe(second == 'L')])
	}
	if want := ".........OOOOOOOOOO."; !slices.Equal(got, []byte(want)) {
		t.Errorf("got %s, want %s", got, want)
	}
}
