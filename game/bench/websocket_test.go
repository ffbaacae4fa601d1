//go:build linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// TCP has to lose real packets to show what it does about them, which no relay of
// its bytes can imitate. So this scenario runs in a network namespace of its own,
// where all that is sent to the mirror address comes back from it, late or never.
const (
	nearAddress, mirrorAddress = "10.77.0.1", "10.77.0.2"
	insideVariable             = "BENCH_OWN_NETWORK"
)

// BenchmarkWebSocket compares world age over WebSocket and ENet as packets are lost.
func BenchmarkWebSocket(b *testing.B) {
	if os.Getenv(insideVariable) == "" {
		once(b, "namespace", runInOwnNetwork)
		return
	}
	results := newTable(b, "World age of 200 players at 50 ms each way, as IP packets are lost", "Loss each way", "Transport",
		"Dropped", "Snapshots a second", "Median, ms", "p99, ms", "Server's CPU")
	for _, loss := range []float64{0, 0.02, 0.1} {
		for _, transport := range []string{"enet", "websocket"} {
			once(b, fmt.Sprint(percent(loss), "/", transport), func(b *testing.B) {
				startMirror(b, netsim.Conditions{Loss: loss, Delay: 50 * time.Millisecond})
				r := newRig(b, "WAYSTONE_GAME_ADDR="+nearAddress+":7777", "WAYSTONE_PUBLIC_ADDR="+mirrorAddress+":7777", "WAYSTONE_DTLS=optional")
				o := r.run(200, "--transport", transport)
				results.add(percent(loss), transport, o.Dropped+o.Failed, o.SnapshotsPerSecond, o.WorldAgeP50, o.WorldAgeP99, percent(o.server))
			})
		}
	}
}

func runInOwnNetwork(b *testing.B) {
	apptest.Need(b, "ip")
	apptest.Binary(b) // building may need the network
	cmd := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkWebSocket$", "-duration="+duration.String())
	cmd.Env = append(os.Environ(), insideVariable+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWNET | unix.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_NET_ADMIN},
		}
	}
	if err := cmd.Start(); err != nil {
		b.Skipf("this needs a network namespace: %v", err)
	}
	if err := cmd.Wait(); err != nil {
		b.Fatal(err)
	}
}

// startMirror makes the mirror address answer until the test ends.
func startMirror(tb testing.TB, conditions netsim.Conditions) {
	tb.Helper()
	device := openTunnel(tb, "mirror")
	for _, command := range []string{"link set lo up", "address add " + nearAddress + "/24 dev mirror", "link set mirror txqueuelen 10000 up"} {
		if output, err := exec.Command("ip", strings.Fields(command)...).CombinedOutput(); err != nil {
			tb.Fatalf("ip %s: %v: %s", command, err, output)
		}
	}
	var running sync.WaitGroup
	running.Go(func() { mirror(device, netsim.NewPath[[]byte](conditions, 1)) })
	tb.Cleanup(func() {
		device.Close()
		running.Wait()
	})
}

func openTunnel(tb testing.TB, name string) *os.File {
	tb.Helper()
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		tb.Skipf("this needs /dev/net/tun: %v", err)
	}
	request, _ := unix.NewIfreq(name)
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
		tb.Fatalf("make a tunnel: %v", err)
	}
	return os.NewFile(uintptr(fd), name)
}

// mirror sends each IPv4 packet back with its addresses swapped, which leaves its
// checksums right. It returns when the device is closed.
func mirror(device *os.File, path *netsim.Path[[]byte]) {
	const source, destination, headerSize = 12, 16, 20
	began, buffer := time.Now(), make([]byte, 2048)
	for {
		var deadline time.Time
		if due, ok := path.Next(); ok {
			deadline = began.Add(due)
		}
		device.SetReadDeadline(deadline)
		n, err := device.Read(buffer)
		if err != nil && !os.IsTimeout(err) {
			return
		}
		if n >= headerSize && buffer[0]>>4 == 4 {
			packet := append([]byte(nil), buffer[:n]...)
			copy(packet[source:], buffer[destination:headerSize])
			copy(packet[destination:], buffer[source:destination])
			path.Send(time.Since(began), packet, n)
		}
		for packet, ok := path.Receive(time.Since(began)); ok; packet, ok = path.Receive(time.Since(began)) {
			device.Write(packet)
		}
	}
}
