package transport

import (
	"encoding/binary"
	"net/netip"
)

// A directory finds connections by their address. Every datagram is looked up in
// one, so an IPv4 address has a key a quarter of the size, which keeps more of the
// table in the processor's cache.
type directory struct {
	short map[uint64]*Conn
	long  map[netip.AddrPort]*Conn
}

func newDirectory() directory {
	return directory{map[uint64]*Conn{}, map[netip.AddrPort]*Conn{}}
}

func shortKey(addr netip.AddrPort) uint64 {
	host := addr.Addr().As4()
	return uint64(binary.BigEndian.Uint32(host[:]))<<16 | uint64(addr.Port())
}

// find returns nil if no connection has the address.
func (d directory) find(addr netip.AddrPort) *Conn {
	if addr.Addr().Is4() {
		return d.short[shortKey(addr)]
	}
	return d.long[addr]
}

func (d directory) add(c *Conn) {
	if addr := c.Addr(); addr.Addr().Is4() {
		d.short[shortKey(addr)] = c
	} else {
		d.long[addr] = c
	}
}

// remove does nothing unless c is the one at its address.
func (d directory) remove(c *Conn) {
	switch addr := c.Addr(); {
	case d.find(addr) != c:
	case addr.Addr().Is4():
		delete(d.short, shortKey(addr))
	default:
		delete(d.long, addr)
	}
}
