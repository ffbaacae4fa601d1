package transport

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// inOwnNetwork reports whether the test is in a network namespace of its own.
// If not, it runs the test again in one.
func inOwnNetwork(t *testing.T) bool {
	t.Helper()
	const marker = "TRANSPORT_TEST_NAMESPACE"
	if os.Getenv(marker) != "" {
		fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
		must(t, err)
		defer unix.Close(fd)
		loopback, err := unix.NewIfreq("lo")
		must(t, err)
		loopback.SetUint16(unix.IFF_UP)
		must(t, unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, loopback))
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
	}
	out, err := cmd.CombinedOutput()
	if cmd.Process == nil {
		t.Skipf("this needs a network namespace: %v", err)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

// Our client, like Godot, hears only from the address that it dialled.
func TestCase24WildcardServerAnswersFromTheDialledAddress(t *testing.T) {
	t.Parallel()
	if !inOwnNetwork(t) {
		return
	}
	cert, pinned := newCertificate(t, newKey(t))
	s := start(t, Config{Addr: "0.0.0.0:0", Certificate: cert})
	for _, host := range []string{"127.0.0.2", "127.0.0.3"} {
		for _, client := range []DialConfig{{}, {TLS: pinned}, {WebSocket: true}} {
			c, p := s.join(t, fmt.Sprintf("%s:%d", host, s.Addr().Port()), client)
			sendUntilOneArrives(t, s, c, p, []byte("snapshot"))
			if !p.Addr().Addr().Is4() {
				t.Errorf("the client's address is %v", p.Addr())
			}
		}
	}
}
