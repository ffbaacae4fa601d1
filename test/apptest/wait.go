package apptest

import (
	"testing"
	"time"
)

// Patience is how long a test waits for something that should take a moment.
// It is long because test machines are busy.
const Patience = time.Minute

// Eventually waits until done reports true, and fails the test with what if
// that takes longer than [Patience].
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 5 * time.Millisecond; !done(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(pause)
	}
}
