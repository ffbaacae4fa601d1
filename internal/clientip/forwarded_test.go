package clientip

import (
	"net/http"
	"net/netip"
	"testing"
)

var proxies = []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}

func request(remote string, forwardedFor ...string) *http.Request {
	return &http.Request{RemoteAddr: remote, Header: http.Header{"X-Forwarded-For": forwardedFor, "X-Forwarded-Proto": {"https"}}}
}

func TestClientIsWhomTheTrustedProxiesSaw(t *testing.T) {
	for name, c := range map[string]struct {
		request *http.Request
		want    string
		secure  bool
	}{
		"no proxy":             {request("203.0.113.1:9", "198.51.100.1"), "203.0.113.1", false},
		"a made-up entry":      {request("10.0.0.1:9", "198.51.100.1, 203.0.113.1"), "203.0.113.1", true},
		"a made-up header":     {request("10.0.0.1:9", "198.51.100.1", "203.0.113.1"), "203.0.113.1", true},
		"a made-up proxy":      {request("10.0.0.1:9", "198.51.100.1, 10.0.0.2, 203.0.113.1"), "203.0.113.1", true},
		"two proxies":          {request("10.0.0.1:9", "203.0.113.1,10.0.0.2"), "203.0.113.1", true},
		"a port":               {request("10.0.0.1:9", "[2001:db8::1]:443"), "2001:db8::1", true},
		"an IPv6 socket":       {request("[::ffff:10.0.0.1]:9", "::ffff:203.0.113.1"), "203.0.113.1", true},
		"nonsense":             {request("10.0.0.1:9", "203.0.113.1, unknown"), "10.0.0.1", true},
		"the proxy on its own": {request("10.0.0.1:9"), "10.0.0.1", true},
	} {
		if addr, secure := FromRequest(c.request, proxies); addr.String() != c.want || secure != c.secure {
			t.Errorf("%s: got %s, %t", name, addr, secure)
		}
	}
}

func FuzzClient(f *testing.F) {
	f.Add("10.0.0.2, [::1]:80,")
	f.Fuzz(func(t *testing.T, madeUp string) {
		if addr, _ := FromRequest(request("10.0.0.1:9", madeUp+", 203.0.113.1"), proxies); addr.String() != "203.0.113.1" {
			t.Errorf("%q passed for %s", madeUp, addr)
		}
	})
}
