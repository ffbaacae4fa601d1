package transport

import "sync/atomic"

// Stats are a listener's figures. All but the first two only ever rise.
type Stats struct {
	// Connections have been accepted; Pending ones are still on their way in.
	Connections, Pending int

	// Packets are UDP datagrams and WebSocket messages, and bytes their payload.
	PacketsIn, BytesIn, PacketsOut, BytesOut uint64

	// Overflowed counts datagrams that found the socket's receive buffer full, and
	// Unsent those that the system would not send.
	Overflowed, Unsent uint64
	// Rejected counts datagrams and messages that were malformed, or belonged to
	// no connection or no known method.
	Rejected uint64
	// Limited counts connection attempts that were over the rate or crowded out.
	Limited uint64
	// Skipped counts unreliable calls not sent to a stalled or slow client.
	Skipped uint64
}

type counts struct {
	connections, pending       atomic.Int64
	rejected, limited, skipped atomic.Uint64

	messagesIn, messageBytesIn, messagesOut, messageBytesOut atomic.Uint64 // on WebSockets
}

// Stats returns the current figures.
func (l *Listener) Stats() Stats {
	s, c := l.socket.Stats(), &l.counts
	return Stats{
		Connections: int(c.connections.Load()), Pending: int(c.pending.Load()),
		PacketsIn: s.Received + c.messagesIn.Load(), BytesIn: s.ReceivedBytes + c.messageBytesIn.Load(),
		PacketsOut: s.Sent + c.messagesOut.Load(), BytesOut: s.SentBytes + c.messageBytesOut.Load(),
		Overflowed: s.Overflowed, Unsent: s.Unsent,
		Rejected: c.rejected.Load(), Limited: c.limited.Load(), Skipped: c.skipped.Load(),
	}
}
