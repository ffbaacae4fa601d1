package udp

import (
	"bytes"
	"errors"
	"net"
	"time"
)

// portableQueue is how many datagrams may wait between the reading goroutine
// and Read. When it is full, the system's buffer fills next.
const portableQueue = 4 * BatchSize

// portable is the driver for any system: a call for each datagram, and a
// goroutine that reads, since package net has no read that does not wait.
type portable struct {
	conn    *net.UDPConn
	arrived chan Datagram
	ready   chan struct{}
	done    chan struct{}
}

func newPortable(conn *net.UDPConn) (driver, error) {
	p := &portable{
		conn: conn, arrived: make(chan Datagram, portableQueue),
		ready: make(chan struct{}, 1), done: make(chan struct{}),
	}
	go p.receive()
	return p, nil
}

func (p *portable) receive() {
	buffer := make([]byte, MaxDatagram+1)
	for {
		n, from, err := p.conn.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil || n > MaxDatagram { // an ICMP error concerns one datagram only
			continue
		}
		select {
		case p.arrived <- Datagram{Route{Remote: unmap(from)}, bytes.Clone(buffer[:n])}:
			p.wake()
		case <-p.done:
			return
		}
	}
}

func (p *portable) read(in *Inbox) (int, error) {
	for n := range BatchSize {
		select {
		case in.datagrams[n] = <-p.arrived:
		case <-p.done:
			return 0, net.ErrClosed
		default:
			return n, nil
		}
	}
	return BatchSize, nil
}

func (p *portable) write(out *Outbox) (datagrams, bytes int) {
	for _, d := range out.datagrams[:out.count] {
		var err error
		if p.conn.RemoteAddr() != nil {
			_, err = p.conn.Write(d.Data)
		} else {
			_, err = p.conn.WriteToUDPAddrPort(d.Data, d.Remote)
		}
		if err == nil {
			datagrams++
			bytes += len(d.Data)
		}
	}
	return datagrams, bytes
}

func (p *portable) wait(d time.Duration) {
	if len(p.arrived) > 0 {
		return
	}
	select {
	case <-p.ready:
	case <-p.done:
	case <-time.After(d):
	}
}

func (p *portable) wake() {
	select {
	case p.ready <- struct{}{}:
	default:
	}
}

func (*portable) endWaiting()        {}
func (*portable) receiveBuffer() int { return 0 }
func (*portable) overflows() uint64  { return 0 }

func (p *portable) close() error {
	err := p.conn.Close()
	if err == nil { // only the first call succeeds
		close(p.done)
	}
	return err
}
