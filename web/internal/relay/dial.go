package relay

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// dialTimeout is under the 6 s for which the addon waits.
const dialTimeout = 5 * time.Second

// An upgraded is a connection to a node that has accepted a player's WebSocket.
type upgraded struct {
	net.Conn
	reader *bufio.Reader
	// greeting is the HTTP reply for the player.
	greeting string
}

// dial repeats a player's handshake to a node. Nothing else of the request goes along:
// no cookie, and no address but the one that the portal signs.
func (rl *Relay) dial(ctx context.Context, target cluster.RelayTarget, r *http.Request) (*upgraded, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, err := (&tls.Dialer{Config: pinned(target.Certificate)}).DialContext(ctx, "tcp", target.Addr)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() }) // by cancel, on any failure below

	request := &http.Request{URL: &url.URL{Host: target.Addr, Path: "/"}, Header: http.Header{}}
	request.Header.Set("Connection", "Upgrade")
	request.Header.Set("Upgrade", "websocket")
	request.Header.Set(clientip.RelayedHeader, rl.cfg.Signer.SignAddress(frame.Address(r)))
	for _, name := range []string{"Sec-WebSocket-Key", "Sec-WebSocket-Version"} {
		request.Header.Set(name, r.Header.Get(name))
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	node := &upgraded{Conn: conn, reader: bufio.NewReader(conn)}
	reply, err := http.ReadResponse(node.reader, request) //nolint:bodyclose // It is the connection.
	switch {
	case err != nil:
		return nil, err
	case reply.StatusCode == http.StatusBadRequest:
		return nil, errNoUpgrade
	case reply.StatusCode != http.StatusSwitchingProtocols:
		return nil, fmt.Errorf("the node answered %s", reply.Status)
	case !keep():
		return nil, ctx.Err()
	}
	node.greeting = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Accept: " + reply.Header.Get("Sec-WebSocket-Accept") + "\r\n\r\n"
	return node, nil
}

// pinned trusts the certificates in a node's PEM and no other, whatever names they have.
func pinned(certificates string) *tls.Config {
	return &tls.Config{
		InsecureSkipVerify: true, // VerifyConnection is stricter
		VerifyConnection: func(state tls.ConnectionState) error {
			served := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: state.PeerCertificates[0].Raw})
			if !strings.Contains(certificates, string(served)) {
				return errors.New("the certificate there is not the node's")
			}
			return nil
		},
	}
}
