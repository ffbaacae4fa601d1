package udp

import (
	"context"
	"net"
	"net/netip"
	"sync/atomic"
	"time"
)

// WantedBuffer is the size that [Listen] asks for in each direction: room for
// some 200 ms of input from 2,500 players.
const WantedBuffer = 8 << 20

// A driver is one system's way to use a socket.
type driver interface {
	read(in *Inbox) (n int, err error)
	// write returns how many datagrams and bytes the system took.
	write(out *Outbox) (datagrams, bytes int)
	wait(d time.Duration)
	wake()
	endWaiting()
	// receiveBuffer returns the size that was granted, or 0 if it is not known.
	receiveBuffer() int
	// overflows counts the datagrams that found the receive buffer full.
	overflows() uint64
	close() error
}

// A Socket is a UDP socket. One goroutine at a time may call Read, Wait and
// EndWaiting; any may call the other methods.
type Socket struct {
	driver driver
	addr   netip.AddrPort

	received, receivedBytes, sent, sentBytes, unsent atomic.Uint64
}

// Stats are a socket's totals. Bytes are UDP payload.
type Stats struct {
	Received, ReceivedBytes uint64
	Sent, SentBytes         uint64
	// Unsent counts datagrams that the system refused, and Overflowed those that
	// it dropped on arrival for lack of room (on Linux).
	Unsent, Overflowed uint64
}

// Listen binds a server's socket, with large buffers.
func Listen(addr string) (*Socket, error) { return listen(addr, newDriver) }

// Dial makes a client's socket, which hears only from addr.
func Dial(ctx context.Context, addr string) (*Socket, error) { return dial(ctx, addr, newDriver) }

func listen(addr string, open func(*net.UDPConn) (driver, error)) (*Socket, error) {
	local, err := net.ResolveUDPAddr("udp", addr)
	if err != nil {
		return nil, err
	}
	conn, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, err
	}
	// Linux caps a size that is too large, but other systems refuse it.
	for size := WantedBuffer; size > 0; size /= 2 {
		if conn.SetReadBuffer(size) == nil && conn.SetWriteBuffer(size) == nil {
			break
		}
	}
	return newSocket(conn, open)
}

func dial(ctx context.Context, addr string, open func(*net.UDPConn) (driver, error)) (*Socket, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "udp", addr)
	if err != nil {
		return nil, err
	}
	return newSocket(conn.(*net.UDPConn), open)
}

func newSocket(conn *net.UDPConn, open func(*net.UDPConn) (driver, error)) (*Socket, error) {
	addr := unmap(conn.LocalAddr().(*net.UDPAddr).AddrPort())
	d, err := open(conn)
	if err != nil {
		return nil, err
	}
	return &Socket{driver: d, addr: addr}, nil
}

func unmap(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }

// Addr returns the address that the socket is bound to.
func (s *Socket) Addr() netip.AddrPort { return s.addr }

// Read returns datagrams that have arrived, which stay valid until the inbox is
// used again. It never waits. Fewer than [BatchSize] means that it has them all.
func (s *Socket) Read(in *Inbox) ([]Datagram, error) {
	n, err := s.driver.read(in)
	if n == 0 {
		return nil, err
	}
	bytes := 0
	for i := range n {
		bytes += len(in.datagrams[i].Data)
	}
	s.received.Add(uint64(n))
	s.receivedBytes.Add(uint64(bytes))
	return in.datagrams[:n], nil
}

// Write sends an outbox and empties it. A datagram that the system refuses is
// counted and lost, like one that the network drops.
func (s *Socket) Write(out *Outbox) {
	if out.count == 0 {
		return
	}
	sent, bytes := s.driver.write(out)
	s.sent.Add(uint64(sent))
	s.sentBytes.Add(uint64(bytes))
	if sent < out.count {
		s.unsent.Add(uint64(out.count - sent))
	}
	out.count, out.used = 0, 0
}

// Wait returns when there may be something to read, when [Socket.Wake] or
// [Socket.Close] is called, or after d.
func (s *Socket) Wait(d time.Duration) { s.driver.wait(d) }

// Wake ends the current [Socket.Wait], or else the next.
func (s *Socket) Wake() { s.driver.wake() }

// EndWaiting frees what [Socket.Wait] set up, for a socket that will only be
// polled from now on. A later Wait still works.
func (s *Socket) EndWaiting() { s.driver.endWaiting() }

// ReceiveBuffer returns the size of the receive buffer, or 0 if it is not known.
func (s *Socket) ReceiveBuffer() int { return s.driver.receiveBuffer() }

// Stats returns the totals so far.
func (s *Socket) Stats() Stats {
	return Stats{
		Received: s.received.Load(), ReceivedBytes: s.receivedBytes.Load(),
		Sent: s.sent.Load(), SentBytes: s.sentBytes.Load(),
		Unsent: s.unsent.Load(), Overflowed: s.driver.overflows(),
	}
}

// Close releases the socket. Reads then fail with [net.ErrClosed].
func (s *Socket) Close() error { return s.driver.close() }
