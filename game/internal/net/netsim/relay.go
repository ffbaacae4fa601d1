package netsim

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	// maxDatagram is above any MTU, so that oversized datagrams are seen whole.
	maxDatagram  = 4096
	socketBuffer = 4 << 20
)

// A Relay passes UDP between any number of clients and one server. The server
// sees each client at a port of its own.
type Relay struct {
	front  *net.UDPConn
	server *net.UDPAddr
	start  time.Time
	sent   chan struct{} // tells deliver to look at the path again
	done   chan struct{}
	wg     sync.WaitGroup

	mu      sync.Mutex
	path    *Path[datagram]
	backs   map[netip.AddrPort]*net.UDPConn // by client; nil once closed
	largest int
}

// A datagram goes to the server through back or, if that is nil, to client.
type datagram struct {
	data   []byte
	client netip.AddrPort
	back   *net.UDPConn
}

// NewRelay starts a relay to server, on a free loopback port.
func NewRelay(server string, c Conditions, seed uint64) (*Relay, error) {
	to, err := net.ResolveUDPAddr("udp", server)
	if err != nil {
		return nil, fmt.Errorf("start a relay: %w", err)
	}
	front, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("start a relay: %w", err)
	}
	_ = front.SetReadBuffer(socketBuffer) // a smaller one only adds loss under load
	r := &Relay{
		front: front, server: to, start: time.Now(), sent: make(chan struct{}, 1), done: make(chan struct{}),
		path: NewPath[datagram](c, seed), backs: make(map[netip.AddrPort]*net.UDPConn),
	}
	r.wg.Go(func() { receive(front, r.fromClient) })
	r.wg.Go(r.deliver)
	return r, nil
}

// Addr returns the address for clients to dial.
func (r *Relay) Addr() netip.AddrPort {
	return netip.MustParseAddrPort(r.front.LocalAddr().String())
}

// Set changes the conditions for datagrams sent from now on.
func (r *Relay) Set(c Conditions) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.path.Conditions = c
}

// Largest returns the size of the largest datagram so far, dropped or not.
func (r *Relay) Largest() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.largest
}

// Rebind moves every client to a new source port, as a NAT may.
func (r *Relay) Rebind() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closeBacks()
}

func (r *Relay) closeBacks() {
	for _, back := range r.backs {
		_ = back.Close()
	}
	clear(r.backs)
}

// Close stops the relay and waits for its goroutines. It is safe to repeat.
func (r *Relay) Close() {
	r.mu.Lock()
	if r.backs != nil {
		r.closeBacks()
		r.backs = nil
		_ = r.front.Close()
		close(r.done)
	}
	r.mu.Unlock()
	r.wg.Wait()
}

func receive(conn *net.UDPConn, handle func(data []byte, from netip.AddrPort)) {
	buffer := make([]byte, maxDatagram)
	for {
		n, from, err := conn.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			handle(bytes.Clone(buffer[:n]), from)
		}
	}
}

func (r *Relay) fromClient(data []byte, client netip.AddrPort) {
	if back := r.backFor(client); back != nil {
		r.send(datagram{data: data, back: back})
	}
}

func (r *Relay) backFor(client netip.AddrPort) *net.UDPConn {
	r.mu.Lock()
	defer r.mu.Unlock()
	if back := r.backs[client]; back != nil || r.backs == nil {
		return back
	}
	back, err := net.DialUDP("udp", nil, r.server)
	if err != nil {
		return nil // out of ports, which to the client is loss
	}
	r.backs[client] = back
	r.wg.Go(func() {
		receive(back, func(data []byte, _ netip.AddrPort) { r.send(datagram{data: data, client: client}) })
	})
	return back
}

func (r *Relay) send(d datagram) {
	r.mu.Lock()
	r.largest = max(r.largest, len(d.data))
	r.path.Send(time.Since(r.start), d, len(d.data))
	r.mu.Unlock()
	select {
	case r.sent <- struct{}{}:
	default:
	}
}

func (r *Relay) deliver() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		now := time.Since(r.start)
		r.mu.Lock()
		d, arrived := r.path.Receive(now)
		next, waiting := r.path.Next()
		r.mu.Unlock()
		switch {
		case arrived && d.back != nil:
			_, _ = d.back.Write(d.data)
			continue
		case arrived:
			_, _ = r.front.WriteToUDPAddrPort(d.data, d.client)
			continue
		case waiting:
			timer.Reset(next - now)
		}
		select {
		case <-timer.C:
		case <-r.sent:
		case <-r.done:
			return
		}
	}
}
