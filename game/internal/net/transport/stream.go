package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
)

const (
	streamPingInterval = time.Second
	// streamLinger separates the last message from the close. Godot discards
	// messages that it reads in the same frame as one, and a browser answers pings
	// between frames.
	streamLinger = 100 * time.Millisecond
	// maxUnreliableBacklog is the backlog at which unreliable calls are dropped.
	maxUnreliableBacklog = 16 << 10
	// keptBuffer is the largest read buffer that is kept between messages.
	keptBuffer = 2 << 10
)

// A stream is the [wire] of a WebSocket, on either side. It has a goroutine that
// reads and one that writes, so that nothing else waits on TCP.
type stream struct {
	ws *websocket.Conn
	// raw is closed to end the stream: unlike ws, it does that without waiting.
	raw     net.Conn
	clock   clock
	timeout time.Duration
	counts  *counts

	// ctx ends with the stream, and its cause says why.
	ctx    context.Context
	cancel context.CancelCauseFunc
	work   chan struct{}

	// pingAt is when the ping that is not answered yet was sent, or will be. Only
	// an answer shows that the other side still reads.
	pingAt, rtt atomic.Int64

	mu      sync.Mutex
	queue   [][]byte
	backlog int
	latest  []byte // state that the next replaces
	closing bool
	err     error
}

func newStream(ws *websocket.Conn, raw net.Conn, clock clock, timeout time.Duration, counts *counts) *stream {
	s := &stream{ws: ws, raw: raw, clock: clock, timeout: timeout, counts: counts, work: make(chan struct{}, 1)}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	s.pingAt.Store(int64(clock.now()))
	return s
}

// start passes each message to arrive, which may block, and at last nil and why
// the stream ended. The owner then calls Abort, having seen every message.
func (s *stream) start(arrive func(message []byte, err error)) {
	go func() {
		s.fail(recovering(func() error { return s.read(arrive) }))
		_ = recovering(func() error { // the stream has ended either way
			arrive(nil, context.Cause(s.ctx))
			return s.ws.CloseNow()
		})
	}()
	go func() { s.fail(recovering(s.write)) }()
	go s.keepAlive()
}

func (s *stream) fail(cause error) {
	s.cancel(cause)
	_ = s.raw.Close()
}

func (s *stream) read(arrive func([]byte, error)) error {
	var buffer bytes.Buffer
	for {
		// The stream's context is not used: watching one costs for each message.
		kind, r, err := s.ws.Reader(context.Background())
		if err == nil {
			_, err = buffer.ReadFrom(r)
		}
		if err != nil {
			return s.explain(err)
		}
		if kind != websocket.MessageBinary || buffer.Len() == 0 {
			return errors.New("a WebSocket message was empty or not binary")
		}
		s.counts.messagesIn.Add(1)
		s.counts.messageBytesIn.Add(uint64(buffer.Len()))
		arrive(bytes.Clone(buffer.Bytes()), nil)
		if buffer.Reset(); buffer.Cap() > keptBuffer {
			buffer = bytes.Buffer{}
		}
	}
}

// explain gives a WebSocket's error the meaning that it would have over ENet.
func (s *stream) explain(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closing:
		return ErrClosed
	case errors.Is(err, websocket.ErrMessageTooBig):
		return ErrTooLarge
	case websocket.CloseStatus(err) >= 0, errors.Is(err, io.EOF):
		return ErrDisconnected
	}
	return fmt.Errorf("%w: %w", ErrDisconnected, err)
}

func (s *stream) write() error {
	var spare []byte
	for {
		message, isLatest, closing := s.next(spare)
		switch {
		case message != nil:
			if err := s.ws.Write(context.Background(), websocket.MessageBinary, message); err != nil {
				return s.explain(err)
			}
			s.counts.messagesOut.Add(1)
			s.counts.messageBytesOut.Add(uint64(len(message)))
			if isLatest {
				spare = message
			}
		case closing:
			if s.ws.Ping(s.ctx) == nil { // its answer shows that all before it arrived
				time.Sleep(streamLinger)
				_ = s.ws.Close(websocket.StatusNormalClosure, "")
			}
			return ErrClosed
		default:
			select {
			case <-s.work:
			case <-s.ctx.Done():
				return ErrClosed
			}
		}
	}
}

// next takes the message to write. If that is the latest state, spare becomes
// the room for the one after.
func (s *stream) next(spare []byte) (message []byte, isLatest, closing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case len(s.queue) > 0:
		message, s.queue[0] = s.queue[0], nil
		s.queue, s.backlog = s.queue[1:], s.backlog-len(message)-messageOverhead
	case len(s.latest) > 0:
		message, s.latest, isLatest = s.latest, spare[:0], true
	}
	return message, isLatest, s.closing
}

// keepAlive pings once, and arranges its own next call.
func (s *stream) keepAlive() {
	if err := recovering(s.ping); err != nil {
		s.fail(err)
		return
	}
	time.AfterFunc(streamPingInterval, s.keepAlive)
}

func (s *stream) ping() error {
	sent := s.clock.now()
	ctx, cancel := context.WithTimeout(s.ctx, s.timeout-(sent-s.Heard()))
	defer cancel()
	switch err := s.ws.Ping(ctx); {
	case err == nil:
		now := s.clock.now()
		if now-sent < stallAfter {
			s.rtt.Store(int64(now - sent))
		}
		s.pingAt.Store(int64(now + streamPingInterval))
	case ctx.Err() != nil:
		return ErrTimeout
	default: // it could not be written behind a blocked message
	}
	return nil
}

// signal wakes whoever waits on a channel with room for one.
func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}

// replace sends a message in place of the last one given here, if that has not
// been written yet.
func (s *stream) replace(head, body []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.latest) > 0 {
		s.counts.skipped.Add(1)
	}
	s.latest = append(append(s.latest[:0], head...), body...)
	signal(s.work)
}

// Send queues a copy of message.
func (s *stream) Send(_ uint8, mode enet.Mode, message []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closing || s.err != nil:
		return ErrClosed
	case mode != enet.Reliable && s.backlog > maxUnreliableBacklog:
		return ErrBacklog
	case s.backlog+len(message) > maxBacklog:
		s.fail(ErrBacklog)
		return ErrBacklog
	}
	s.queue, s.backlog = append(s.queue, bytes.Clone(message)), s.backlog+len(message)+messageOverhead
	signal(s.work)
	return nil
}

func (s *stream) Disconnect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closing = true
	signal(s.work)
}

func (s *stream) Abort(cause error) {
	s.fail(cause)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err, s.queue, s.latest = context.Cause(s.ctx), nil, nil
}

func (s *stream) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *stream) Backlog() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.backlog
}

// Drained is always true, because a stream delivers everything in order.
func (*stream) Drained() bool { return true }

func (*stream) Due() time.Duration     { return enet.Never }
func (s *stream) SetMaxPacket(n int)   { s.ws.SetReadLimit(int64(n)) }
func (s *stream) Heard() time.Duration { return time.Duration(s.pingAt.Load()) }
func (s *stream) RTT() time.Duration   { return time.Duration(s.rtt.Load()) }
