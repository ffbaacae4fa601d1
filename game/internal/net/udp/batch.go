package udp

import "net/netip"

const (
	// BatchSize is the most datagrams that one read or write moves.
	BatchSize = 64
	// MaxDatagram is the largest datagram. A longer one is dropped on arrival.
	MaxDatagram = 1536
)

// A Route is the two ends of a datagram's path.
type Route struct {
	Remote netip.AddrPort
	// Local is set only by a socket bound to the wildcard address, and only on
	// Linux. Clients ignore a reply from any address but the one they dialled.
	Local netip.Addr
}

// A Datagram is a payload and its route.
type Datagram struct {
	Route
	Data []byte
}

// An Inbox is room for one read. One goroutine may use it for many sockets.
type Inbox struct {
	datagrams [BatchSize]Datagram
	buffers   [BatchSize][MaxDatagram]byte
	sys       sysBatch
}

// An Outbox collects datagrams for one write. One goroutine may use it for many
// sockets, one after another.
type Outbox struct {
	datagrams [BatchSize]Datagram
	count     int
	// Payloads lie end to end, so that small ones share cache lines.
	buffer [BatchSize * MaxDatagram]byte
	used   int
	sys    sysBatch
}

// Buffer returns an empty slice to append the next payload to. The outbox must
// not be full.
func (o *Outbox) Buffer() []byte { return o.buffer[o.used : o.used : o.used+MaxDatagram] }

// Add queues a payload that was appended to [Outbox.Buffer], and reports
// whether the outbox is now full. A dialled socket ignores the route.
func (o *Outbox) Add(payload []byte, route Route) (full bool) {
	o.datagrams[o.count] = Datagram{route, payload}
	o.count++
	o.used += len(payload)
	return o.count == BatchSize
}
