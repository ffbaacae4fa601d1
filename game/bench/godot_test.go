//go:build linux

package bench

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// measureGodot runs the server in the baseline folder under the island workload.
// Its ticks cannot be judged from outside, so they all count as on time.
func measureGodot(tb testing.TB, count int, d time.Duration) outcome {
	tb.Helper()
	port := apptest.FreePort(tb)
	server := apptest.Launch(tb, pinned(tb, serverCore,
		godottest.Need(tb), "--headless", "--path", "baseline", "--", fmt.Sprint(port)))
	defer server.Kill()
	awaitLine(tb, server, "listening")
	clients := job{Role: "godot clients", Addr: fmt.Sprint("127.0.0.1:", port), Count: count}.start(tb, botsCore)
	awaitLine(tb, clients, "Measuring")
	stop := watchLoad(tb, server.PID(), clients.PID())
	time.Sleep(d)
	return outcome{load: stop(), count: count, onTime: 1, Report: finish(tb, clients)}
}

// A godotCrowd is the totals of the baseline's clients.
type godotCrowd struct {
	joined, dropped, snapshots, inputs, bytes atomic.Int64
}

func loadGodot(j job) (any, error) {
	var crowd godotCrowd
	for i := range j.Count {
		socket, err := udp.Dial(context.Background(), j.Addr)
		if err != nil {
			return nil, err
		}
		go everyStep(newGodotClient(&crowd, socket, uint32(i+2)).step)
		time.Sleep(5 * time.Millisecond) // gently, since only holding them is compared
	}
	for end := time.Now().Add(10 * time.Second); crowd.joined.Load() < int64(j.Count) && time.Now().Before(end); {
		time.Sleep(100 * time.Millisecond)
	}

	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	began := time.Now()
	fmt.Fprintln(os.Stderr, "Measuring")
	snapshots, inputs, bytes := crowd.snapshots.Load(), crowd.inputs.Load(), crowd.bytes.Load()
	<-interrupted.Done()
	joined, dropped := int(crowd.joined.Load()), int(crowd.dropped.Load())
	botSeconds := float64(max(joined, 1)) * time.Since(began).Seconds()
	return bots.Report{
		Connected: joined - dropped, Dropped: dropped, Failed: j.Count - joined,
		SnapshotsPerSecond: float64(crowd.snapshots.Load()-snapshots) / botSeconds,
		InputsPerSecond:    float64(crowd.inputs.Load()-inputs) / botSeconds,
		BytesPerSecond:     float64(crowd.bytes.Load()-bytes) / botSeconds,
	}, nil
}

// A godotClient walks as a bot does, in the baseline's own messages.
type godotClient struct {
	crowd  *godotCrowd
	socket *udp.Socket
	peer   *enet.Peer
	id     uint32
	began  time.Time
	joined bool

	steps   uint32
	dx, dz  int8
	packets []enet.Packet
}

// rawMessage begins what Godot's send_bytes sends.
const rawMessage = 3

func newGodotClient(crowd *godotCrowd, socket *udp.Socket, id uint32) *godotClient {
	cfg := enet.Config{Channels: 2, Timeout: 30 * time.Second, MaxPacket: 1 << 16, MaxBacklog: 1 << 20}
	return &godotClient{
		crowd: crowd, socket: socket, id: id, began: time.Now(),
		peer: enet.Connect(cfg, 0, id, rand.Uint64()), steps: rand.Uint32N(2 * tickRate),
	}
}

func (c *godotClient) step(io *buffers) bool {
	now := time.Since(c.began)
	datagrams, _ := c.socket.Read(&io.in)
	for _, datagram := range datagrams {
		c.crowd.bytes.Add(int64(len(datagram.Data)))
		c.packets, _ = c.peer.Receive(c.packets[:0], now, datagram.Data)
		for _, packet := range c.packets {
			c.decode(packet.Data)
		}
	}
	if c.peer.Connected() {
		c.steer(io, now)
	}
	for datagram := c.peer.AppendDatagram(io.out.Buffer(), now); len(datagram) > 0; datagram = c.peer.AppendDatagram(io.out.Buffer(), now) {
		askForGodotsMTU(datagram)
		io.out.Add(datagram, udp.Route{})
	}
	c.socket.Write(&io.out)
	if c.peer.Err() != nil && c.joined {
		c.crowd.dropped.Add(1)
	}
	return c.peer.Err() == nil
}

// decode counts a snapshot when it finds the client itself, who is in exactly one
// of its datagrams.
func (c *godotClient) decode(message []byte) {
	const entrySize = 5 * 4
	if len(message) == 0 || message[0] != rawMessage {
		return
	}
	for rest := message[1:]; len(rest) >= entrySize; rest = rest[entrySize:] {
		if math.Float32frombits(binary.LittleEndian.Uint32(rest)) == float32(c.id) {
			c.crowd.snapshots.Add(1)
			if !c.joined {
				c.joined = true
				c.crowd.joined.Add(1)
			}
		}
	}
}

func (c *godotClient) steer(io *buffers, now time.Duration) {
	if c.steps++; c.steps%(2*tickRate) == 0 || c.dx == 0 && c.dz == 0 {
		dx, dz := math.Sincos(rand.Float64() * 2 * math.Pi)
		c.dx, c.dz = int8(dx*math.MaxInt8), int8(dz*math.MaxInt8)
	}
	input := append(binary.LittleEndian.AppendUint32([]byte{rawMessage}, c.steps), byte(c.dx), byte(c.dz))
	if datagram := c.peer.AppendUnsequenced(io.out.Buffer(), now, 1, nil, input); len(datagram) > 0 {
		io.out.Add(datagram, udp.Route{})
		c.crowd.inputs.Add(1)
	}
}

// askForGodotsMTU makes a CONNECT ask for what a Godot client does. With our
// smaller MTU the baseline would have to split each of its datagrams in two.
func askForGodotsMTU(datagram []byte) {
	const offset, godotMTU = 12, 1392
	if enet.IsConnect(datagram) {
		binary.BigEndian.PutUint32(datagram[offset:], godotMTU)
	}
}
