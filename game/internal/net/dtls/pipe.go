package dtls

import (
	"bytes"
	"net"
	"sync"
	"time"
)

const (
	// pipeQueue has room for the datagrams of one flight with a long chain.
	pipeQueue = 16
	// minCharge makes a byte budget bound the number of datagrams too.
	minCharge = 128
)

// nowhere stands in for addresses, which the owner of the real socket handles.
var nowhere = &net.UDPAddr{}

// A pipe is the [net.PacketConn] that pion shakes hands over.
type pipe struct {
	send     func([]byte)
	isServer bool
	in       chan []byte
	closed   chan struct{}
	once     sync.Once

	mu     sync.Mutex
	budget int
	// last is the server's last flight. It is held back until the session is
	// ready for the client's answer, and kept for repeating once pion is gone.
	last []byte
}

func newPipe(send func([]byte), budget int, isServer bool) *pipe {
	return &pipe{send: send, budget: budget, isServer: isServer, in: make(chan []byte, pipeQueue), closed: make(chan struct{})}
}

// admit charges a datagram to the budget, and reports whether that covered it.
func (p *pipe) admit(datagram []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.budget = max(p.budget-max(len(datagram), minCharge), -1)
	return p.budget >= 0
}

func (p *pipe) feed(datagram []byte) {
	select {
	case p.in <- bytes.Clone(datagram):
	default: // lost, and so repeated
	}
}

func (p *pipe) sendLastFlight() {
	p.mu.Lock()
	last := p.last
	p.mu.Unlock()
	if last != nil {
		_ = p.write(last) // the client asks again
	}
}

func (p *pipe) ReadFrom(b []byte) (int, net.Addr, error) {
	select {
	case datagram := <-p.in:
		return copy(b, datagram), nowhere, nil
	case <-p.closed:
		return 0, nil, net.ErrClosed
	}
}

func (p *pipe) WriteTo(datagram []byte, _ net.Addr) (int, error) {
	select {
	case <-p.closed:
		return 0, net.ErrClosed
	default:
	}
	if p.isServer && datagram[0] == typeChangeCipherSpec {
		p.mu.Lock()
		p.last = bytes.Clone(datagram)
		p.mu.Unlock()
		return len(datagram), nil
	}
	return len(datagram), p.write(datagram)
}

// write runs the owner's send, mostly on goroutines where no owner could recover.
func (p *pipe) write(datagram []byte) error {
	return contain(func() error {
		p.send(datagram)
		return nil
	})
}

func (p *pipe) Close() error {
	p.once.Do(func() { close(p.closed) })
	return nil
}

// SetReadDeadline is how pion interrupts a read, which it does only to give up.
func (p *pipe) SetReadDeadline(t time.Time) error {
	if t.IsZero() {
		return nil
	}
	return p.Close()
}

func (p *pipe) SetDeadline(t time.Time) error  { return p.SetReadDeadline(t) }
func (*pipe) SetWriteDeadline(time.Time) error { return nil }
func (*pipe) LocalAddr() net.Addr              { return nowhere }
