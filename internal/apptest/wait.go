package apptest

import (
	"net"
	"os/exec"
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

// Need returns the path of a program, and skips the test if it is missing.
func Need(t testing.TB, program string) string {
	t.Helper()
	// Debian keeps servers where an ordinary user's PATH does not look.
	for _, name := range []string{program, "/usr/sbin/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", program)
	return ""
}

// FreePort returns a loopback port that was free a moment ago, for a program
// that cannot be given port 0.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
