package clientip

import "net/netip"

// Plain returns addr as it is stored and compared. A dual-stack socket reports
// IPv4 as IPv6, and no prefix contains an address that has a zone.
func Plain(addr netip.Addr) netip.Addr { return addr.Unmap().WithZone("") }

// Network returns what counts as one client: an IPv4 address, or the IPv6 /64
// from which one household can pick any address it likes.
func Network(addr netip.Addr) netip.Prefix {
	addr = Plain(addr)
	return netip.PrefixFrom(addr, min(addr.BitLen(), 64)).Masked()
}
