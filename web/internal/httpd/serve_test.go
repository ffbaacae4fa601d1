package httpd

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
)

var quiet = slog.New(slog.DiscardHandler)

// patient has limits that no test reaches by accident.
var patient = Limits{Header: time.Hour, Request: time.Hour, Reply: time.Hour, Idle: time.Hour, Connections: 100, PerClient: 100}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

func start(t *testing.T, s Server) string { return startOn(t, s, listen(t)) }

// startOn serves s until the test ends, and returns its address.
func startOn(t *testing.T, s Server, listener net.Listener) string {
	s.Log, s.Trusted = quiet, func(netip.Addr) bool { return false }
	if s.Handler == nil {
		s.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			io.Copy(io.Discard, r.Body)
			io.WriteString(w, r.Proto)
		})
	}
	served := make(chan error)
	go func() { served <- s.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return listener.Addr().String()
}

// send opens a connection and writes the beginning of something.
func send(t *testing.T, address, text string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	context.AfterFunc(t.Context(), func() { conn.Close() })
	conn.SetDeadline(time.Now().Add(apptest.Patience))
	io.WriteString(conn, text)
	return conn
}

func wantClosed(t *testing.T, conn net.Conn) {
	t.Helper()
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the server kept the connection")
	}
}

const (
	halfAHead    = "GET / HTTP/1.1\r\nHost: x\r\n"
	halfABody    = "POST / HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\nhalf"
	wholeRequest = halfAHead + "\r\n"
)

func TestSlowClientsAreCutOff(t *testing.T) {
	for text, limit := range map[string]func(*Limits) *time.Duration{
		halfAHead:    func(l *Limits) *time.Duration { return &l.Header },
		halfABody:    func(l *Limits) *time.Duration { return &l.Request },
		wholeRequest: func(l *Limits) *time.Duration { return &l.Idle },
	} {
		limits := patient
		*limit(&limits) = 50 * time.Millisecond
		wantClosed(t, send(t, start(t, Server{Limits: limits}), text))
	}
}

func TestClientThatDoesNotReadIsCutOff(t *testing.T) {
	limits, released := patient, make(chan struct{})
	limits.Reply = 50 * time.Millisecond
	send(t, start(t, Server{Limits: limits, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		defer close(released)
		for chunk := strings.Repeat("x", 1<<16); ; {
			if _, err := io.WriteString(w, chunk); err != nil {
				return
			}
		}
	})}), wholeRequest)
	select {
	case <-released:
	case <-time.After(apptest.Patience):
		t.Fatal("the handler is still writing")
	}
}

func TestFloodOfSlowClientsLocksNobodyOut(t *testing.T) {
	limits := patient
	limits.Connections = 20
	for _, half := range []string{halfAHead, halfABody} {
		address := start(t, Server{Limits: limits})
		var flood []net.Conn
		for range 100 {
			conn := send(t, address, half)
			if flood = append(flood, conn); half == halfABody {
				conn.Read(make([]byte, 1)) // "100 Continue": the handler has begun
			}
		}
		if body, err := apptest.Get("http://" + address); err != nil || body != "HTTP/1.1" {
			t.Errorf("an honest client got %q, %v", body, err)
		}
		for _, conn := range flood[:80] {
			wantClosed(t, conn)
		}
	}
}

func TestRequestsOnOneHTTP2ConnectionAreCapped(t *testing.T) {
	limits := patient
	limits.PerClient = 3
	certificate, _ := tls.X509KeyPair(certify(t))
	address := start(t, Server{Limits: limits, TLS: &tls.Config{Certificates: []tls.Certificate{certificate}},
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}),
	})
	transport := &http.Transport{ForceAttemptHTTP2: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	defer transport.CloseIdleConnections()
	for _, want := range []int{200, 200, 200, 503} {
		response, err := (&http.Client{Transport: transport}).Get("https://" + address)
		if err != nil || response.StatusCode != want {
			t.Fatalf("got %v, %v; want %d", response, err, want)
		}
		defer response.Body.Close()
	}
}

type fakeConn struct {
	net.Conn
	remote string
	closed bool
}

func (c *fakeConn) Close() error { c.closed = true; return nil }
func (c *fakeConn) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(c.remote), 1))
}

func TestWhoMakesRoom(t *testing.T) {
	cs := newConnections(Limits{Connections: 6, PerClient: 2}, func(addr netip.Addr) bool { return addr.IsPrivate() })
	var all []*fakeConn
	open := func(remote string, states ...http.ConnState) {
		all = append(all, &fakeConn{remote: remote})
		for _, state := range append([]http.ConnState{http.StateNew}, states...) {
			cs.track(all[len(all)-1], state)
		}
	}
	want := func(why, closed string) {
		t.Helper()
		got := ""
		for _, conn := range all {
			got += map[bool]string{true: "x", false: "."}[conn.closed]
		}
		if got != closed {
			t.Fatalf("%s: closed %s, want %s", why, got, closed)
		}
	}
	open("192.0.2.1", http.StateActive, http.StateIdle)
	open("2001:db8::1", http.StateActive)
	open("2001:db8::2")
	open("2001:db8::3", http.StateActive)
	want("a network over its share loses its own waiting connection", "..x.")
	open("2001:db8::4")
	want("or the new one, if all its others are at work", "..x.x")
	for range 3 {
		open("10.0.0.1", http.StateActive)
	}
	want("a proxy has no share", "..x.x...")
	open("10.0.0.1", http.StateActive)
	want("a full port loses the one idle longest", "x.x.x....")
	open("192.0.2.2")
	want("and never one at work", "x.x.x....x")

	for _, conn := range all {
		cs.track(conn, http.StateClosed)
	}
	if len(cs.open)+len(cs.conns.of)+cs.waiting.Len() != 0 {
		t.Errorf("closed connections are remembered: %+v", cs)
	}
}
