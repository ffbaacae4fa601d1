package sse

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestDataCannotForgeAnEvent(t *testing.T) {
	got := string(Event("", []byte("a\revent: x\n\nevent: y")))
	if want := "data: aevent: x\ndata: \ndata: event: y\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStreamsShareOneValueABeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := Shared[int32]{Beat: Beat(time.Second)}
		var computed atomic.Int32
		var streams sync.WaitGroup
		for i := range 200 {
			streams.Go(func() {
				time.Sleep(time.Duration(i) * time.Millisecond)
				for want := int32(1); want <= 10 && shared.Beat.Wait(t.Context()); want++ {
					if got, _ := shared.Get("key", func() (int32, error) { return computed.Add(1), nil }); got != want {
						t.Errorf("stream %d got value %d in beat %d", i, got, want)
					}
					if i == 0 {
						time.Sleep(time.Hour) // a client that has stopped reading
						return
					}
				}
			})
		}
		streams.Wait()
	})
}
