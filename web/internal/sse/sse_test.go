package sse

import (
	"net/http/httptest"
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
		shared := Shared[int32]{Interval: Interval(time.Second)}
		var computed atomic.Int32
		var streams sync.WaitGroup
		for i := range 200 {
			streams.Go(func() {
				time.Sleep(time.Duration(i) * time.Millisecond)
				for want := int32(1); want <= 10 && shared.Interval.Wait(t.Context()); want++ {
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

type recorder struct{ *httptest.ResponseRecorder }

func (recorder) SetReadDeadline(time.Time) error  { return nil }
func (recorder) SetWriteDeadline(time.Time) error { return nil }

func TestCase17AnIdleStreamNeverFallsSilentForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := recorder{httptest.NewRecorder()}
		stream, err := Open(w)
		for written, last, end := 0, time.Now(), time.Now().Add(90*time.Second); err == nil && time.Now().Before(end); {
			time.Sleep(time.Second)
			if err = stream.KeepAlive(); w.Body.Len() > written {
				written, last = w.Body.Len(), time.Now()
			} else if time.Since(last) > 30*time.Second {
				t.Fatal("silent for half of nginx's timeout")
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
