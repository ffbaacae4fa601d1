package udp

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// A socket that stayed armed would wake a thread for every datagram, which a
// reader that drains it on a timer cannot see but pays for.
func TestADatagramWakesNobodyAfterAWait(t *testing.T) {
	for name, wait := range map[string]func(*Socket){
		"that timed out": func(s *Socket) { s.Wait(time.Millisecond) },
		"that was woken": func(s *Socket) { s.Wake(); s.Wait(time.Minute) },
	} {
		t.Run(name, func(t *testing.T) {
			server, client := pair(t, "127.0.0.1:0", newDriver)
			wait(server)
			write(client, Datagram{Data: []byte("input")})

			m := server.driver.(*mmsg)
			for arrived := 0; arrived < 1; {
				arrived, _ = unix.Poll([]unix.PollFd{{Fd: int32(m.fd), Events: unix.POLLIN}}, -1)
			}
			if fired(uintptr(m.set)) {
				t.Error("the socket was still armed")
			}
			read(t, server, 1)
		})
	}
}
