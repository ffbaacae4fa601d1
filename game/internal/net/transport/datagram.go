package transport

import (
	"github.com/waystone-mmo/waystone/game/internal/net/dtls"
	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// receive gives a datagram to the connection that claims it. Only one that none
// claims is judged by its first bytes, since an ENet header can look like DTLS.
//
// The sender is what l.proved had for its address when the batch began, or nil.
func (l *loop) receive(d *udp.Datagram, sender *Conn) {
	if sender == nil || sender.timer < 0 { // an earlier datagram may have proved or removed one
		sender = l.proved.find(d.Remote)
	}
	if sender != nil && l.offer(sender, d.Data) {
		return
	}
	if c := l.unproved.find(d.Remote); c != nil && l.offer(c, d.Data) {
		l.promote(c)
		return
	}
	switch {
	case l.stopping:
	case !l.cfg.RequireDTLS && enet.IsConnect(d.Data):
		l.connect(d.Route, d.Data, nil)
	case l.cfg.Certificate != nil && l.secure(d):
	default:
		l.counts.rejected.Add(1)
	}
}

// offer reports whether a datagram was the connection's.
func (l *loop) offer(c *Conn, datagram []byte) bool {
	c.mu.Lock()
	datagram, ok := c.keys.Open(l.plain[:0], datagram)
	if !ok || c.keys == nil && !c.peer.Owns(datagram) {
		c.mu.Unlock()
		return false
	}
	var err error
	l.packets, err = c.peer.Receive(l.packets[:0], l.now, datagram)
	due, established := c.peer.Due(), c.phase == admitted && c.peer.Connected()
	c.mu.Unlock()
	if err != nil {
		l.counts.rejected.Add(1)
	}
	for _, packet := range l.packets {
		l.deliver(c, packet)
	}
	clear(l.packets)
	switch {
	case c.timer < 0:
	case due <= l.now || !established:
		l.service(c)
	default:
		l.schedule(c, due)
	}
	return true
}

// connect answers a request for a new ENet connection, and reports whether it
// made one.
func (l *loop) connect(route udp.Route, datagram []byte, keys *dtls.Session) bool {
	if keys == nil && !l.attempts.allow(l.now, route.Remote.Addr(), 1) {
		l.counts.limited.Add(1)
		return false
	}
	peer, err := enet.Accept(peerConfig(l.cfg.Timeout, maxJoinMessage), l.now, datagram, randomUint64())
	// Nothing is relayed between clients, so two may have the same id.
	if err != nil || !godot.ValidClientID(peer.ConnectData()) {
		l.counts.rejected.Add(1)
		return false
	}
	if old := l.unproved.find(route.Remote); old != nil {
		l.drop(old, errReplaced)
	}
	c := l.newConn(nil, route)
	c.ownPeer, c.keys = *peer, keys
	c.wire, c.peer = &c.ownPeer, &c.ownPeer
	l.unproved.add(c)
	l.add(c, &l.verifying)
	return true
}

func (l *Listener) newConn(w wire, route udp.Route) *Conn {
	return &Conn{link: link{wire: w, paths: godot.NewPaths(l.scene)}, route: route, listener: l}
}

// promote makes a connection its address's own, once the handshake is over.
func (l *loop) promote(c *Conn) {
	c.mu.Lock()
	proved := c.peer.Connected()
	c.mu.Unlock()
	if !proved && !c.asked {
		return
	}
	if old := l.proved.find(c.Addr()); old != nil {
		l.drop(old, errReplaced)
	}
	l.unproved.remove(c)
	l.proved.add(c)
	if c.pending != nil {
		l.enqueue(c, &l.joining)
	}
}
