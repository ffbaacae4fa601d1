package transport

import (
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

// These limits are stated in docs/limits.md.
const (
	// DefaultTimeout lets a client block for a long scene load.
	DefaultTimeout = 30 * time.Second
	// MaxBatchPayload is the most that [Batch.Send] fits in one datagram.
	MaxBatchPayload = enet.MaxUnsequenced - godot.MaxBareHeader
	// MaxMessage is the largest message in either direction. It is the default
	// buffer of Godot's WebSocket client.
	MaxMessage = 65535

	// maxJoinMessage is the largest message from a client not yet accepted. It is
	// above the game's own limit, so that a join that is over can be told why.
	maxJoinMessage = 12 << 10
	// maxBacklog is how far a connection may fall behind before it is closed.
	maxBacklog = 1 << 20
	// maxEarly bounds the bytes of a client's messages that overtake the end of
	// its authentication. Each is charged messageOverhead too.
	maxEarly        = 32 << 10
	messageOverhead = 64

	// joinTimeout is how long a connection has to be accepted. Godot itself gives
	// up after 3 s.
	joinTimeout = 10 * time.Second
	// closeTimeout is how long a closing connection has to take its last messages.
	closeTimeout = 5 * time.Second
	// shutdownTimeout is the same when Serve stops.
	shutdownTimeout = time.Second
	// stallAfter is the silence after which a client is sent nothing unreliable,
	// which would be stale when read. A running client speaks twice a second.
	stallAfter = 1200 * time.Millisecond

	// How many connections may be at each stage of connecting. A DTLS or TLS
	// handshake holds goroutines and buffers, so fewer of those may wait.
	secureQueueSize    = 1024
	verifyingQueueSize = 4096
	joiningQueueSize   = 2048
	// pendingPerAddress is large because carriers put whole towns behind one address.
	pendingPerAddress = 768

	// upgradeTimeout and maxUpgradeHeader bound the HTTP that opens a WebSocket.
	upgradeTimeout   = 5 * time.Second
	maxUpgradeHeader = 8 << 10
	// streamSendBuffer is small so that the system, too, queues little stale state
	// for a slow reader. It still carries 100 KB a second at a 300 ms round trip.
	streamSendBuffer = 32 << 10
	// maxArrivals is how many WebSocket messages may wait for the loop.
	maxArrivals = 256

	// Connection attempts a second, which is also the burst. One over DTLS or TCP
	// counts as secureAttemptWeight.
	secureAttemptWeight      = 10
	attemptsPerSecond        = 20000
	attemptsPerAddressSecond = 5000
)

// The ENet channels that Godot's default channel uses. No others are granted.
const (
	reliableChannel = iota
	unreliableChannel
	channelCount
)

func peerConfig(timeout time.Duration, maxPacket int) enet.Config {
	return enet.Config{Channels: channelCount, Timeout: timeout, MaxPacket: maxPacket, MaxBacklog: maxBacklog}
}
