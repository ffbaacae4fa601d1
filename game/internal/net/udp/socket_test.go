package udp

import (
	"bytes"
	"errors"
	"net"
	"testing"
	"time"
)

type opener = func(*net.UDPConn) (driver, error)

func eachDriver(t *testing.T, test func(t *testing.T, open opener)) {
	t.Run("native", func(t *testing.T) { test(t, newDriver) })
	t.Run("portable", func(t *testing.T) { test(t, newPortable) })
}

func pair(t *testing.T, addr string, open opener) (server, client *Socket) {
	t.Helper()
	server, err := listen(addr, open)
	if err != nil && addr[0] == '[' {
		t.Skipf("this machine has no IPv6: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	return server, connect(t, server.Addr().String(), open)
}

func connect(t *testing.T, addr string, open opener) *Socket {
	t.Helper()
	client, err := dial(t.Context(), addr, open)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

func write(s *Socket, datagrams ...Datagram) {
	out := new(Outbox)
	for _, d := range datagrams {
		if out.Add(append(out.Buffer(), d.Data...), d.Route) {
			s.Write(out)
		}
	}
	s.Write(out)
}

// read waits for n datagrams that are not empty.
func read(t *testing.T, s *Socket, n int) (all []Datagram) {
	t.Helper()
	in := new(Inbox)
	for deadline := time.Now().Add(45 * time.Second); len(all) < n; {
		s.Wait(time.Until(deadline))
		datagrams, err := s.Read(in)
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("read %d of %d datagrams: %v", len(all), n, err)
		}
		for _, d := range datagrams {
			if len(d.Data) > 0 {
				all = append(all, Datagram{d.Route, bytes.Clone(d.Data)})
			}
		}
	}
	return all
}

func TestBatchesGoThereAndBack(t *testing.T) {
	for _, addr := range []string{"127.0.0.1:0", "[::1]:0"} {
		eachDriver(t, func(t *testing.T, open opener) {
			server, client := pair(t, addr, open)
			var sent []Datagram
			var size uint64
			for i := range BatchSize + 10 {
				sent = append(sent, Datagram{Data: bytes.Repeat([]byte{byte(i)}, 1+3*i)})
				size += uint64(1 + 3*i)
			}
			write(client, sent...)
			got := read(t, server, len(sent))
			if got[0].Remote != client.Addr() {
				t.Errorf("the sender is %v, want %v", got[0].Remote, client.Addr())
			}
			write(server, got...)
			for i, d := range read(t, client, len(sent)) {
				if !bytes.Equal(d.Data, sent[i].Data) {
					t.Fatalf("datagram %d came back as %x", i, d.Data)
				}
			}
			n := uint64(len(sent))
			if got, want := server.Stats(), (Stats{Received: n, ReceivedBytes: size, Sent: n, SentBytes: size}); got != want {
				t.Errorf("stats are %+v, want %+v", got, want)
			}
		})
	}
}

func TestOneBadDatagramCostsNoOther(t *testing.T) {
	eachDriver(t, func(t *testing.T, open opener) {
		server, client := pair(t, "127.0.0.1:0", open)
		good := Datagram{Route{Remote: client.Addr()}, []byte("good")}
		write(server, good, Datagram{Data: []byte("has no address")}, good)
		if read(t, client, 2); server.Stats().Unsent != 1 {
			t.Errorf("stats are %+v", server.Stats())
		}

		conn, err := net.Dial("udp", server.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		conn.Write(make([]byte, MaxDatagram+1))
		conn.Write(make([]byte, MaxDatagram))
		if got := read(t, server, 1); len(got) != 1 || server.Stats().ReceivedBytes != MaxDatagram {
			t.Errorf("an oversized datagram was delivered in part: %+v", server.Stats())
		}
	})
}

func TestClientHearsOnlyItsServer(t *testing.T) {
	eachDriver(t, func(t *testing.T, open opener) {
		server, client := pair(t, "127.0.0.1:0", open)
		stranger, _ := pair(t, "127.0.0.1:0", open)
		write(stranger, Datagram{Route{Remote: client.Addr()}, []byte("stranger")})
		write(server, Datagram{Route{Remote: client.Addr()}, []byte("server")})
		if got := read(t, client, 1); string(got[0].Data) != "server" {
			t.Errorf("heard %q", got[0].Data)
		}
	})
}

// A wake-up that is lost makes this test hang.
func TestWakeAndCloseEndAWait(t *testing.T) {
	eachDriver(t, func(t *testing.T, open opener) {
		s, _ := pair(t, "127.0.0.1:0", open)
		s.Wait(time.Millisecond)
		for i := range 500 {
			if i%100 == 0 {
				s.EndWaiting()
			}
			go s.Wake()
			s.Wait(time.Hour)
		}
		go s.Close()
		for in := new(Inbox); ; s.Wait(time.Hour) {
			if _, err := s.Read(in); errors.Is(err, net.ErrClosed) {
				return
			}
		}
	})
}
