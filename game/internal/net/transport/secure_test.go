package transport

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/dtls"
	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

func TestRequireDTLS(t *testing.T) {
	over(t, overAll, func(t *testing.T, cfg Config, client DialConfig) {
		cfg.RequireDTLS = true
		s := start(t, cfg)
		switch {
		case client.TLS != nil:
			s.join(t, s.Addr().String(), client)
		case client.WebSocket:
			if _, err := dial(t, s.Addr().String(), client); !strings.Contains(fmt.Sprint(err), "403") {
				t.Errorf("a plain WebSocket got %v", err)
			}
		default:
			s.newSocket(t).Write(connectDatagram())
			eventually(t, "it is rejected", func() bool { return s.Stats().Rejected == 1 })
			if got := s.Stats(); got.PacketsOut > 0 || got.Pending > 0 {
				t.Errorf("stats are %+v", got)
			}
		}
	})
}

func TestClientRefusesACertificateThatItDidNotPin(t *testing.T) {
	over(t, []string{"dtls", "wss"}, func(t *testing.T, cfg Config, client DialConfig) {
		cfg.Certificate, _ = newCertificate(t, newKey(t))
		s := start(t, cfg)
		if _, err := dial(t, s.Addr().String(), client); !strings.Contains(fmt.Sprint(err), "certificate") {
			t.Errorf("got %v", err)
		}
	})
}

func TestDTLSWithAnRSACertificateThroughALossyRelay(t *testing.T) {
	t.Parallel()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	cert, pinned := newCertificate(t, key)
	s := start(t, Config{Certificate: cert})
	bad := netsim.Conditions{Loss: 0.05, Duplicate: 0.2, Jitter: 10 * time.Millisecond}
	relay, err := netsim.NewRelay(s.Addr().String(), bad, 1)
	must(t, err)
	defer relay.Close()
	c, p := s.join(t, relay.Addr().String(), DialConfig{TLS: pinned})
	for i := range int64(100) {
		must(t, c.Call(chat, say, true, i))
	}
	for i := range int64(100) {
		expect(t, p.calls, chat, say, i)
	}
}

func TestENetHeaderThatLooksLikeDTLSStaysENet(t *testing.T) {
	t.Parallel()
	cert, _ := newCertificate(t, newKey(t))
	s := listen(t, Config{Certificate: cert})
	l, conn := newLoop(s.Listener, s), s.newSocket(t)

	// This secret makes slot 0x6FE and session 1, so that a datagram with no time
	// starts with the type and version of a DTLS handshake.
	r := newRaw(t, conn, 7)
	peer, err := enet.Accept(peerConfig(patience, MaxMessage), 0, r.AppendDatagram(nil, 0), 0x16FE)
	must(t, err)
	c := s.newConn(peer, udp.Route{Remote: conn.LocalAddr().(*net.UDPAddr).AddrPort()})
	c.peer = peer
	l.unproved.add(c)
	l.add(c, &l.verifying)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- l.run(ctx) }()
	defer func() { stop(); <-stopped }()

	r.until("ENet is connected", r.Connected)
	r.until("all is acknowledged", func() bool { return r.RTT() > 0 })
	datagram := r.AppendUnsequenced(nil, 0, unreliableChannel, nil, []byte("\x07\x00a token of some length"))
	if !dtls.IsHandshake(datagram) {
		t.Fatalf("%x does not look like DTLS", datagram)
	}
	conn.Write(datagram)
	if p := next(t, s.players); p.token != "a token of some length" {
		t.Errorf("the token is %q", p.token)
	}
}
