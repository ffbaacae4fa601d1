// Package tcprelay puts a faulty network between a test and its own server.
package tcprelay

import (
	"net"
	"net/url"
	"sync"
	"testing"
)

// A Relay forwards TCP connections until its test ends.
type Relay struct {
	listener net.Listener
	target   string
	copiers  sync.WaitGroup

	mu      sync.Mutex
	changed *sync.Cond
	links   map[*link]bool
	paused  bool
	closed  bool
	newTap  func() Tap
}

// A Tap is shown what one connection carries, just before it is passed on, and may
// hold that up. Each direction calls it from a goroutine of its own.
type Tap func(data []byte, fromClient bool)

// Watch gives each later connection a tap.
func (r *Relay) Watch(newTap func() Tap) { r.update(func() { r.newTap = newTap }) }

type link struct {
	client, server net.Conn
	silenced       bool
	tap            Tap
}

// Before starts a relay to the server in a URL such as a database's, and
// returns the same URL through it.
func Before(t testing.TB, serverURL string) (*Relay, string) {
	t.Helper()
	return BeforeOn(t, "127.0.0.1", serverURL)
}

// BeforeOn is like [Before], but listens on another of this machine's addresses.
func BeforeOn(t testing.TB, host, serverURL string) (*Relay, string) {
	t.Helper()
	u, err := url.Parse(serverURL)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		t.Fatal(err)
	}
	r := &Relay{listener: listener, target: u.Host, links: make(map[*link]bool)}
	r.changed = sync.NewCond(&r.mu)
	r.copiers.Go(r.accept)
	t.Cleanup(func() {
		listener.Close()
		r.update(func() { r.closed = true })
		r.Cut()
		r.copiers.Wait()
	})
	u.Host = listener.Addr().String()
	return r, u.String()
}

// Silence makes the open connections swallow everything, even a close, as a
// firewall that has forgotten them does. New connections work.
func (r *Relay) Silence() {
	r.update(func() {
		for l := range r.links {
			l.silenced = true
		}
	})
}

// Cut closes the open connections. New connections work.
func (r *Relay) Cut() {
	r.update(func() {
		for l := range r.links {
			l.client.Close()
			l.server.Close()
			delete(r.links, l)
		}
	})
}

// Pause holds all traffic, of old and new connections, until [Relay.Resume]:
// the server seems to hang.
func (r *Relay) Pause() { r.update(func() { r.paused = true }) }

// Resume delivers what [Relay.Pause] held.
func (r *Relay) Resume() { r.update(func() { r.paused = false }) }

func (r *Relay) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.changed.Broadcast()
}

func (r *Relay) accept() {
	for {
		client, err := r.listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", r.target)
		if err != nil {
			client.Close()
			continue
		}
		l := &link{client: client, server: server}
		r.update(func() {
			if r.links[l] = true; r.newTap != nil {
				l.tap = r.newTap()
			}
		})
		r.copiers.Go(func() { r.copy(l, server, client) })
		r.copiers.Go(func() { r.copy(l, client, server) })
	}
}

func (r *Relay) copy(l *link, to, from net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for r.await(l) {
		n, err := from.Read(buffer)
		if l.tap != nil && n > 0 {
			l.tap(buffer[:n], from == l.client)
		}
		if !r.await(l) {
			return
		}
		if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
			return
		}
	}
}

// await blocks while l is held up, and reports whether it is still in use.
func (r *Relay) await(l *link) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for (r.paused || l.silenced) && r.links[l] && !r.closed {
		r.changed.Wait()
	}
	return r.links[l] && !r.closed
}
