package cli

import (
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestAFailureToListenGetsTheRemedyForItsCause(t *testing.T) {
	for want, cause := range map[string]error{
		"stop the program":   os.NewSyscallError("bind", syscall.EADDRINUSE),
		"above 1023":         os.NewSyscallError("bind", syscall.EACCES),
		"this machine's own": os.NewSyscallError("bind", syscall.EADDRNOTAVAIL),
		"or to :PORT":        &net.DNSError{Err: "no such host"},
	} {
		got := explainListen(&net.OpError{Op: "listen", Err: cause}, "host:443", "WAYSTONE_PORTAL_ADDR").Error()
		if !strings.Contains(got, want) || !strings.Contains(got, "WAYSTONE_PORTAL_ADDR") {
			t.Errorf("%q lacks %q or the setting", got, want)
		}
	}
}
