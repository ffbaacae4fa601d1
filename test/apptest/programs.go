package apptest

import (
	"net"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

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

// NATS starts a NATS server for the test.
func NATS(t testing.TB) (url string) {
	t.Helper()
	_, url = NATSProcess(t)
	return url
}

// NATSProcess is [NATS] for a test that stops the server.
func NATSProcess(t testing.TB) (server *Process, url string) {
	t.Helper()
	port := strconv.Itoa(FreePort(t))
	server = Launch(t, exec.Command(Need(t, "nats-server"), "-a", "127.0.0.1", "-p", port))
	Eventually(t, "NATS is up", func() bool { return strings.Contains(server.Log(), "Server is ready") })
	return server, "nats://127.0.0.1:" + port
}
