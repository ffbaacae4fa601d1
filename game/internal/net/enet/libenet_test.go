package enet

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
)

// buildEcho compiles testdata/echo.c, or skips the test.
func buildEcho(t *testing.T) string {
	t.Helper()
	probe := exec.Command("cc", "-E", "-include", "enet/enet.h", "-xc", "/dev/null")
	if probe.Run() != nil {
		t.Skip("libenet-dev or a C compiler is not installed")
	}
	program := filepath.Join(t.TempDir(), "echo")
	if out, err := exec.Command("cc", "-o", program, "testdata/echo.c", "-lenet").CombinedOutput(); err != nil {
		t.Fatalf("compile echo.c: %v\n%s", err, out)
	}
	return program
}

// A liveEnd is our peer, on a real socket, with libenet at the other end.
type liveEnd struct {
	*Peer
	t      *testing.T
	conn   *net.UDPConn
	remote netip.AddrPort
	start  time.Time
	relay  *netsim.Relay
	echo   *exec.Cmd
	got    []Packet
}

func connectToLibenet(t *testing.T, program string, weServe bool, c netsim.Conditions) *liveEnd {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(err)
	t.Cleanup(func() { conn.Close() })
	e := &liveEnd{t: t, conn: conn, start: time.Now(), echo: exec.CommandContext(t.Context(), program)}
	t.Cleanup(func() { e.echo.Wait() })

	if weServe {
		e.relay, err = netsim.NewRelay(conn.LocalAddr().String(), c, 1)
		check(err)
		e.echo.Args = append(e.echo.Args, strconv.Itoa(int(e.relay.Addr().Port())))
		check(e.echo.Start())
	} else {
		out, err := e.echo.StdoutPipe()
		check(err)
		check(e.echo.Start())
		var port string
		_, err = fmt.Fscanln(out, &port)
		check(err)
		e.relay, err = netsim.NewRelay("127.0.0.1:"+port, c, 1)
		check(err)
		e.remote, e.Peer = e.relay.Addr(), Connect(testConfig, 0, 7, rand.Uint64())
	}
	t.Cleanup(e.relay.Close)
	e.until("libenet is connected", func() bool { return e.Peer != nil && e.mayDelayAcks })
	return e
}

func (e *liveEnd) flush() {
	for e.Peer != nil {
		datagram := e.AppendDatagram(nil, time.Since(e.start))
		if len(datagram) == 0 {
			return
		}
		e.conn.WriteToUDPAddrPort(datagram, e.remote)
	}
}

func (e *liveEnd) until(what string, holds func() bool) {
	e.t.Helper()
	buffer := make([]byte, 2048)
	for deadline := time.Now().Add(time.Minute); !holds(); {
		if time.Now().After(deadline) || e.Peer != nil && e.Err() != nil {
			e.t.Fatalf("it never happened that %s", what)
		}
		e.flush()
		e.conn.SetReadDeadline(time.Now().Add(10 * ms))
		n, from, err := e.conn.ReadFromUDPAddrPort(buffer)
		switch datagram, now := bytes.Clone(buffer[:n]), time.Since(e.start); {
		case err != nil:
		case e.Peer == nil:
			e.remote = from
			e.Peer, _ = Accept(testConfig, now, datagram, rand.Uint64())
		default:
			if e.got, err = e.Receive(e.got, now, datagram); err != nil {
				e.t.Fatalf("libenet sent %x: %v", datagram, err)
			}
		}
	}
	e.flush()
}

func (e *liveEnd) wait(d time.Duration) {
	end := time.Now().Add(d)
	e.until("time passes", func() bool { return time.Now().After(end) })
}

func TestLibenet(t *testing.T) {
	program := buildEcho(t)
	lossy := netsim.Conditions{Loss: 0.1, Duplicate: 0.05, Delay: 5 * ms, Jitter: 10 * ms}
	for role, weServe := range map[string]bool{"as our client": true, "as our server": false} {
		t.Run(role+"/each mode and size", func(t *testing.T) {
			t.Parallel()
			e := connectToLibenet(t, program, weServe, netsim.Conditions{})
			var j journal
			for mode := range Mode(3) {
				for i, size := range []int{4, MTU - 28, MTU - 27, 20000} {
					j.send(t, e.Peer, uint8(i%testConfig.Channels), mode, size)
					e.until("it comes back", func() bool { return len(e.got) == len(j.sent) })
				}
			}
			j.check(t, e.got)
			e.Disconnect()
			e.until("we are closed", func() bool { return e.Err() != nil })
			if err := e.echo.Wait(); err != nil || !errors.Is(e.Err(), ErrClosed) || e.ConnectData() != 7 {
				t.Errorf("libenet ended with %v, and we with %v; connect data %d", err, e.Err(), e.ConnectData())
			}
		})

		t.Run(role+"/through a lossy relay", func(t *testing.T) {
			t.Parallel()
			e := connectToLibenet(t, program, weServe, lossy)
			var j journal
			random := rand.New(rand.NewPCG(1, 2))
			for range 40 {
				for range 5 {
					j.sendRandom(t, e.Peer, random)
				}
				e.wait(20 * ms)
			}
			checked := -1
			e.until("every reliable packet is back", func() bool {
				changed := checked != len(e.got)
				checked = len(e.got)
				return changed && j.check(t, e.got)[Reliable] == 0
			})
			if largest := e.relay.Largest(); largest > MTU {
				t.Errorf("a datagram had %d bytes", largest)
			}
			e.relay.Set(netsim.Conditions{})
			send(t, e.Peer, 0, Reliable, []byte("bye"))
			e.until("libenet disconnects", func() bool { return errors.Is(e.Err(), ErrDisconnected) })
		})
	}

	t.Run("sequence numbers wrap", func(t *testing.T) {
		t.Parallel()
		e := connectToLibenet(t, program, true, netsim.Conditions{})
		var j journal
		for len(j.sent) < 1<<16+500 {
			for range 200 {
				j.send(t, e.Peer, 0, Reliable, 4)
			}
			e.until("they come back", func() bool { return len(e.got) == len(j.sent) })
		}
		j.check(t, e.got)
	})
}

// libenet's echoes pass through its throttle, as a Godot client's inputs do.
func TestCase05RisingLatencyThrottlesNoInput(t *testing.T) {
	t.Parallel()
	e := connectToLibenet(t, buildEcho(t), true, netsim.Conditions{Delay: 10 * ms})
	e.wait(time.Second)
	e.relay.Set(netsim.Conditions{Delay: 80 * ms})
	const inputs = 100
	for range inputs {
		datagram := e.AppendUnsequenced(nil, time.Since(e.start), 1, nil, []byte("input"))
		e.conn.WriteToUDPAddrPort(datagram, e.remote)
		e.wait(50 * ms)
	}
	send(t, e.Peer, 1, Reliable, []byte("end"))
	e.until("the end comes back", func() bool { return len(e.got) > 0 && string(e.got[len(e.got)-1].Data) == "end" })
	if arrived := len(e.got) - 1; arrived < inputs*99/100 {
		t.Errorf("%d of %d inputs arrived", arrived, inputs)
	}
}
