package cli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"

	"github.com/waystone-mmo/waystone/cli/config"
)

// A port is a TCP address that is bound at start-up, so that a taken one stops
// the process, and again by a part that restarts.
type port struct {
	addr  *net.TCPAddr
	bound net.Listener
}

func bind(addr config.Addr, setting string) (*port, error) {
	listener, err := net.Listen("tcp", string(addr))
	if err != nil {
		return nil, explainListen(err, string(addr), setting)
	}
	return &port{addr: listener.Addr().(*net.TCPAddr), bound: listener}, nil
}

// take returns a listener, which the caller closes.
func (p *port) take() (net.Listener, error) {
	if listener := p.bound; listener != nil {
		p.bound = nil
		return listener, nil
	}
	return net.ListenTCP("tcp", p.addr)
}

// url returns an address that a browser on this machine can open.
func (p *port) url(https config.HTTPS) string {
	scheme, host := "http", p.addr.IP.String()
	if p.addr.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	if https.TLSCert != "" {
		scheme = "https"
	} else if len(https.ACMEDomains) > 0 {
		scheme, host = "https", https.ACMEDomains[0]
		if p.addr.IP.IsLoopback() {
			host = "localhost" // the public name would not lead here
		}
	}
	return scheme + "://" + net.JoinHostPort(host, strconv.Itoa(p.addr.Port))
}

// explainListen adds the remedy to a failure to bind, and passes others on.
func explainListen(err error, addr, setting string) error {
	failure, ok := errors.AsType[*net.OpError](err)
	if !ok || failure.Op != "listen" {
		return err
	}
	remedy := "stop the program that has the port, or set %s to another address"
	if _, unknown := errors.AsType[*net.DNSError](err); unknown || errors.Is(err, syscall.EADDRNOTAVAIL) {
		remedy = "set %s to an address of this machine's own, or to :PORT for all of them"
	} else if errors.Is(err, os.ErrPermission) {
		remedy = "set %s to a port above 1023, or allow Waystone this one, as CAP_NET_BIND_SERVICE does"
	}
	return fmt.Errorf("cannot listen on %s (%w): %s", addr, failure.Err, fmt.Sprintf(remedy, setting))
}
