package clientip

import (
	"net/netip"
	"testing"
)

func TestEverySpellingIsOneClient(t *testing.T) {
	for written, want := range map[string][2]string{
		"192.0.2.1":        {"192.0.2.1", "192.0.2.1/32"},
		"::ffff:192.0.2.1": {"192.0.2.1", "192.0.2.1/32"},
		"2001:db8::1:2":    {"2001:db8::1:2", "2001:db8::/64"},
		"fe80::1%eth0":     {"fe80::1", "fe80::/64"},
	} {
		addr := netip.MustParseAddr(written)
		if got := [2]string{Plain(addr).String(), Network(addr).String()}; got != want {
			t.Errorf("%s gave %v, want %v", written, got, want)
		}
	}
}
