package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A Word is a value in which letter case does not matter.
type Word string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (w *Word) UnmarshalText(text []byte) error {
	*w = Word(strings.ToLower(string(text)))
	return nil
}

// Words is a list, separated by commas or spaces, in which letter case does not
// matter.
type Words []string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (w *Words) UnmarshalText(text []byte) error {
	*w = strings.Fields(strings.ToLower(strings.ReplaceAll(string(text), ",", " ")))
	return nil
}

// A Level is the least severe level that is logged.
type Level struct{ slog.Level }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (l *Level) UnmarshalText(text []byte) error {
	if l.Level.UnmarshalText(text) != nil {
		return errors.New("write debug, info, warn or error")
	}
	return nil
}

// A Count is a whole number above zero.
type Count int

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Count) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 32)
	if err != nil || n < 1 {
		return errors.New("write a whole number above 0, in digits only")
	}
	*c = Count(n)
	return nil
}

// A Duration is a length of time above zero.
type Duration time.Duration

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(string(text), " ", "")))
	if err != nil || parsed < time.Millisecond {
		return errors.New("write a length of time with its unit, such as 30s or 2m")
	}
	*d = Duration(parsed)
	return nil
}

// An Addr is a HOST:PORT to listen on.
type Addr string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (a *Addr) UnmarshalText(text []byte) error {
	host, port, err := net.SplitHostPort(string(text))
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || (host != "" && !isHost(host)) {
		return errors.New("write HOST:PORT, such as 127.0.0.1:8080, or :8080 for every interface")
	}
	*a = Addr(strings.ToLower(string(text)))
	return nil
}

func (a Addr) isLoopback() bool {
	host, _, _ := net.SplitHostPort(string(a)) // it has been checked
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// A PublicAddr is where clients connect. Port is 0 if only a host was given.
type PublicAddr struct {
	Host string
	Port int
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *PublicAddr) UnmarshalText(text []byte) error {
	host, portText, err := net.SplitHostPort(string(text))
	if err != nil {
		host, portText = strings.Trim(string(text), "[]"), "0"
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || !isHost(host) || net.ParseIP(host).IsUnspecified() {
		return errors.New("write a HOST or HOST:PORT that others can reach, such as play.example.com:7777")
	}
	*p = PublicAddr{Host: strings.ToLower(host), Port: int(port)}
	return nil
}

// String returns HOST:PORT, or "" if no address was set.
func (p PublicAddr) String() string {
	if p.Host == "" {
		return ""
	}
	return net.JoinHostPort(p.Host, strconv.Itoa(p.Port))
}

func isHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	return host != "" && strings.Trim(strings.ToLower(host), "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

// A BaseURL is a site's scheme and host, with no final slash.
type BaseURL string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (b *BaseURL) UnmarshalText(text []byte) error {
	base := strings.ToLower(strings.TrimSuffix(string(text), "/"))
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || (base != "http://"+u.Host && base != "https://"+u.Host) {
		return errors.New("write a URL with no path, such as https://play.example.com")
	}
	*b = BaseURL(base)
	return nil
}

// Prefixes is a list of addresses and CIDR ranges.
type Prefixes []netip.Prefix

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Prefixes) UnmarshalText(text []byte) error {
	*p = nil
	for item := range strings.FieldsSeq(strings.ReplaceAll(string(text), ",", " ")) {
		prefix, err := netip.ParsePrefix(item)
		if addr, addrErr := netip.ParseAddr(item); addrErr == nil {
			prefix, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not an address or a range: write them as 10.0.0.1 or 10.0.0.0/8", item)
		}
		*p = append(*p, prefix.Masked())
	}
	return nil
}
