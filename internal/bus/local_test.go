package bus

import (
	"slices"
	"testing"
)

func TestASubscriberMayPublishAndIsNeverReentered(t *testing.T) {
	b := NewLocal()
	var calls []string
	b.Subscribe("t", func(payload []byte) {
		calls = append(calls, "enter "+string(payload))
		if string(payload) == "1" {
			b.Publish("t", []byte("2"))
		}
		calls = append(calls, "leave "+string(payload))
	})
	b.Publish("t", []byte("1"))
	if want := []string{"enter 1", "leave 1", "enter 2", "leave 2"}; !slices.Equal(calls, want) {
		t.Errorf("got %q, want %q", calls, want)
	}
}

func TestABusySubscribersBacklogIsBounded(t *testing.T) {
	b := NewLocal()
	delivered := 0
	b.Subscribe("t", func([]byte) {
		if delivered++; delivered == 1 {
			for range maxBacklog + 7 {
				b.Publish("t", nil)
			}
		}
	})
	b.Publish("t", nil)
	if delivered != 1+maxBacklog || b.drops.Load() != 7 {
		t.Errorf("delivered %d and dropped %d", delivered, b.drops.Load())
	}
}
