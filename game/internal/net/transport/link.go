package transport

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/dtls"
	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

// A wire carries messages. It is the part of [enet.Peer] that a WebSocket can
// stand in for.
type wire interface {
	// Send copies message.
	Send(channel uint8, mode enet.Mode, message []byte) error
	SetMaxPacket(n int)
	Drained() bool
	Backlog() int
	Heard() time.Duration
	RTT() time.Duration
	Due() time.Duration
	Disconnect()
	Abort(cause error)
	Err() error
}

// A link is what the two ends of a connection have in common. Its unexported
// methods need mu to be held.
type link struct {
	mu   sync.Mutex
	wire wire
	// The wire is one of these two.
	peer   *enet.Peer
	stream *stream
	keys   *dtls.Session // nil but over DTLS
	paths  godot.Paths
}

// RTT returns the recent round-trip time.
func (k *link) RTT() time.Duration {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.wire.RTT()
}

// send queues a message as Godot would on its default channel.
func (k *link) send(reliable bool, message []byte) error {
	if reliable {
		return k.wire.Send(reliableChannel, enet.Reliable, message)
	}
	return k.wire.Send(unreliableChannel, enet.Unsequenced, message)
}

// sendControl sends a message of the protocol's own, if there is one. It can fail only
// on a wire that is ending, which reports that itself.
func (k *link) sendControl(message []byte) {
	if message != nil {
		_ = k.send(true, message)
	}
}

func (k *link) appendCall(dst []byte, node, method int, reliable bool, args []any) ([]byte, error) {
	message, err := k.paths.AppendRPC(dst, node, method, reliable, args)
	if len(message) > MaxMessage {
		return nil, fmt.Errorf("%w: a call of %d bytes, where %d are allowed", ErrTooLarge, len(message), MaxMessage)
	}
	return message, err
}

// A callBuffer holds most calls, from their encoding until a wire has copied them.
type callBuffer [512]byte

var callBuffers = sync.Pool{New: func() any { return new(callBuffer) }}

func (k *link) call(node, method int, reliable bool, args []any) error {
	buffer := callBuffers.Get().(*callBuffer)
	defer callBuffers.Put(buffer)
	message, err := k.appendCall(buffer[:0], node, method, reliable, args)
	if err != nil {
		return err
	}
	k.sendControl(k.paths.Announce(node))
	return k.send(reliable, message)
}

// appendDatagram appends the next datagram that is due, if any, to an empty dst.
func (k *link) appendDatagram(dst []byte, now time.Duration) []byte {
	if k.peer == nil {
		return dst
	}
	return k.keys.Seal(k.peer.AppendDatagram(k.keys.Begin(dst), now))
}

// sendState sends an unreliable call whose only argument is payload, without
// allocating. Over ENet it appends a datagram to an empty dst, for the caller to
// write. It reports false if the call must go the slow way, because the node is
// not confirmed yet or the payload needs fragments.
func (k *link) sendState(dst []byte, now time.Duration, node, method int, payload []byte) (datagram []byte, ok bool) {
	var room [godot.MaxBareHeader]byte
	head := k.paths.AppendBareHeader(room[:0], node, method)
	switch {
	case len(head) == 0 || len(payload) == 0 || len(payload) > MaxBatchPayload:
		return dst, false
	case k.stream != nil:
		k.stream.replace(head, payload)
		return dst, true
	}
	datagram = k.keys.Seal(k.peer.AppendUnsequenced(k.keys.Begin(dst), now, unreliableChannel, head, payload))
	return datagram, len(datagram) > 0
}

// A clock measures time as package enet wants it.
type clock struct{ start time.Time }

func (c clock) now() time.Duration { return time.Since(c.start) }

func randomUint64() uint64 {
	var b [8]byte
	_, _ = rand.Read(b[:]) // it never fails
	return binary.LittleEndian.Uint64(b[:])
}

// newPeerID picks a client's id as Godot does.
func newPeerID() uint32 {
	for {
		if id := uint32(randomUint64()) >> 1; godot.ValidClientID(id) {
			return id
		}
	}
}
