package transport

import (
	"net/netip"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

func TestADirectoryKeepsAddressesApart(t *testing.T) {
	at := func(addr string) *Conn { return &Conn{route: udp.Route{Remote: netip.MustParseAddrPort(addr)}} }
	d, conns := newDirectory(), []*Conn{
		at("192.0.2.1:1"), at("192.0.2.1:257"), at("192.0.2.0:257"), at("64.0.2.1:1"),
		at("[2001:db8::192.0.2.1]:1"), at("[fe80::1%1]:1"), at("[fe80::1%2]:1"),
	}
	for _, c := range conns {
		d.add(c)
	}
	for _, c := range conns {
		d.remove(at(c.Addr().String())) // an older connection from the same address
		if d.find(c.Addr()) != c {
			t.Errorf("%v is not found", c.Addr())
		}
		if d.remove(c); d.find(c.Addr()) != nil {
			t.Errorf("%v is still found", c.Addr())
		}
	}
}
