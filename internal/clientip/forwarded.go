package clientip

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// RelayedHeader is where the portal gives a node the address, signed, of the player whose
// WebSocket it relays.
const RelayedHeader = "Waystone-Relayed-For"

// FromRequest returns who sent r, and whether over HTTPS. X-Forwarded-For is read from
// the right, and only for as long as a trusted proxy wrote it: whatever stands
// further left, the client may have made up.
func FromRequest(r *http.Request, proxies []netip.Prefix) (addr netip.Addr, secure bool) {
	addr, _ = parseAddress(r.RemoteAddr)
	secure = r.TLS != nil || (Trusted(proxies, addr) && r.Header.Get("X-Forwarded-Proto") == "https")
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		earlier, ok := parseAddress(strings.TrimSpace(hop))
		if !ok || !Trusted(proxies, addr) {
			break
		}
		addr = earlier
	}
	return addr, secure
}

// parseAddress takes an address with or without a port, as proxies write both.
func parseAddress(s string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr(s)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(s)
		addr = withPort.Addr()
	}
	return Plain(addr), addr.IsValid()
}

// Trusted reports whether addr is one of the proxies.
func Trusted(proxies []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(addr) })
}
