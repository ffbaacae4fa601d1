package bus

import (
	"context"
	"encoding/binary"
	"log/slog"
	"sync"
	"sync/atomic"
)

const (
	// maxPayload is the largest message that leaves the process. With a full
	// batch before it, it still fits NATS's default limit of 1 MiB.
	maxPayload = 768 << 10
	// batchSize is the size at which no more messages are added to a batch.
	batchSize = 128 << 10

	// The outbox holds this many messages and bytes. Past either, the newest
	// message reaches only this process.
	outboxMessages = 4096
	outboxBytes    = 16 << 20
)

// A transport moves batches, each of one or more messages, to other processes.
type transport interface {
	send(ctx context.Context, batch []byte) error
	// receive passes on the batches of other processes until ctx ends.
	receive(ctx context.Context, deliver func(batch []byte)) error
}

type message struct {
	topic   string
	payload []byte
}

// A Relay is a [Bus] that reaches other processes while [Relay.Serve] runs.
// Subscribers in this process are served directly, whatever the state of the
// server in between.
type Relay struct {
	local     *Local
	transport transport
	log       *slog.Logger
	outbox    chan message
	queued    atomic.Int64 // bytes in outbox
	drops     atomic.Int64
}

func newRelay(c transport, log *slog.Logger) *Relay {
	return &Relay{local: NewLocal(), transport: c, log: log, outbox: make(chan message, outboxMessages)}
}

// Subscribe implements [Bus].
func (r *Relay) Subscribe(topic string, deliver func(payload []byte)) (cancel func()) {
	return r.local.Subscribe(topic, deliver)
}

// Publish implements [Bus].
func (r *Relay) Publish(topic string, payload []byte) {
	r.local.Publish(topic, payload)
	size := int64(len(payload))
	if r.queued.Add(size) <= outboxBytes && size <= maxPayload {
		select {
		case r.outbox <- message{topic, payload}:
			return
		default:
		}
	}
	r.queued.Add(-size)
	r.drops.Add(1)
}

// Dropped counts the messages that are known not to have reached everyone.
func (r *Relay) Dropped() int64 { return r.drops.Load() + r.local.drops.Load() }

// Serve exchanges messages with other processes until ctx ends.
func (r *Relay) Serve(ctx context.Context) error {
	var sender sync.WaitGroup
	defer sender.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sender.Go(func() { r.send(ctx) })
	return r.transport.receive(ctx, func(batch []byte) {
		if !unpack(batch, r.local.Publish) {
			r.drops.Add(1)
		}
	})
}

// send packs whatever has queued up during one round trip into the next, so a
// busy bus costs few more queries than a quiet one.
func (r *Relay) send(ctx context.Context) {
	for failing := false; ; {
		var batch []byte
		count := int64(0)
		for count == 0 || (len(r.outbox) > 0 && len(batch) < batchSize) {
			select {
			case <-ctx.Done():
				return
			case m := <-r.outbox:
				r.queued.Add(-int64(len(m.payload)))
				batch = pack(batch, m)
				count++
			}
		}
		err := r.transport.send(ctx, batch)
		if err != nil {
			r.drops.Add(count)
			if !failing && ctx.Err() == nil {
				r.log.Warn("bus messages are not reaching other processes", "error", err)
			}
		}
		failing = err != nil
	}
}

func pack(batch []byte, m message) []byte {
	batch = append(binary.AppendUvarint(batch, uint64(len(m.topic))), m.topic...)
	return append(binary.AppendUvarint(batch, uint64(len(m.payload))), m.payload...)
}

// unpack delivers a batch's messages, and reports whether it was well formed.
func unpack(batch []byte, deliver func(topic string, payload []byte)) bool {
	for len(batch) > 0 {
		var fields [2][]byte
		for i := range fields {
			size, n := binary.Uvarint(batch)
			if n <= 0 || size > uint64(len(batch)-n) {
				return false
			}
			end := n + int(size)
			fields[i], batch = batch[n:end:end], batch[end:]
		}
		deliver(string(fields[0]), fields[1])
	}
	return true
}
