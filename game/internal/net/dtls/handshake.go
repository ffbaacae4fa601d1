package dtls

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	pion "github.com/pion/dtls/v3"
	"github.com/pion/logging"
)

const (
	// mtu bounds a fragment of a handshake message, whose headers add 25 bytes.
	mtu = 1160
	// flightInterval is the first wait before a flight is repeated.
	flightInterval = 500 * time.Millisecond

	// How many bytes of handshake each side takes. pion alone would buffer 2 MB. A
	// client sends under 1 KB if nothing is lost; a server sends certificates.
	maxFromClient = 8 << 10
	maxFromServer = 128 << 10
)

// HelloRandom reports whether a datagram opens a handshake. The result tells
// that handshake from others, and is the same when the datagram is repeated.
func HelloRandom(datagram []byte) (random [32]byte, ok bool) {
	// After the record's header come the message's type and length, its number and
	// fragment offset, which must be 0, the fragment's length, and a version.
	const (
		typeClientHello = 1
		numberAndOffset = headerSize + 4
		randomOffset    = headerSize + 12 + 2
	)
	if len(datagram) < randomOffset+len(random) || datagram[0] != typeHandshake || datagram[1] != version>>8 ||
		be.Uint16(datagram[numberOffset:]) != 0 || datagram[headerSize] != typeClientHello ||
		[5]byte(datagram[numberAndOffset:]) != [5]byte{} {
		return random, false
	}
	return [32]byte(datagram[randomOffset:]), true
}

// IsHandshake reports whether a datagram looks like part of a handshake.
func IsHandshake(datagram []byte) bool {
	return len(datagram) > headerSize && datagram[0] >= typeChangeCipherSpec && datagram[0] <= typeHandshake &&
		datagram[1] == version>>8
}

// CheckCertificate says why Godot could not use a certificate, if so.
func CheckCertificate(cert *tls.Certificate) error {
	key, ok := cert.PrivateKey.(crypto.Signer)
	if !ok || len(cert.Certificate) == 0 {
		return errors.New("the DTLS certificate or its key is missing")
	}
	switch key.Public().(type) {
	case *ecdsa.PublicKey, *rsa.PublicKey:
		return nil
	}
	return fmt.Errorf("the DTLS certificate's key is %T, but Godot takes only ECDSA and RSA", key.Public())
}

// A Handshake runs on goroutines of its own until it ends or is closed. Its
// methods never block.
type Handshake struct {
	pipe   *pipe
	cancel context.CancelFunc

	mu      sync.Mutex
	session *Session
	err     error
}

// Accept starts the server's side. It demands a cookie, so until the client has
// shown that it receives, each answer is shorter than what prompted it. Send is
// called from other goroutines, and must not keep the datagram.
func Accept(cert *tls.Certificate, send func(datagram []byte)) *Handshake {
	p := newPipe(send, maxFromClient, true)
	conn, err := pion.ServerWithOptions(p, nowhere, suites, quiet, pion.WithMTU(mtu),
		pion.WithFlightInterval(flightInterval), pion.WithCertificates(*cert))
	return start(p, conn, err, func() {})
}

// Connect starts the client's side, and calls done when there is a result.
func Connect(cfg *tls.Config, send func(datagram []byte), done func()) *Handshake {
	p := newPipe(send, maxFromServer, false)
	conn, err := pion.ClientWithOptions(p, nowhere, suites, quiet, pion.WithMTU(mtu),
		pion.WithFlightInterval(flightInterval), pion.WithRootCAs(cfg.RootCAs),
		pion.WithServerName(cfg.ServerName), pion.WithInsecureSkipVerify(cfg.InsecureSkipVerify))
	return start(p, conn, err, done)
}

var (
	// suites are those whose records a Session handles.
	suites = pion.WithCipherSuites(pion.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, pion.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256)
	// quiet keeps strangers from writing to the log.
	quiet = pion.WithLoggerFactory(&logging.DefaultLoggerFactory{Writer: io.Discard})
)

func start(p *pipe, conn *pion.Conn, err error, done func()) *Handshake {
	ctx, cancel := context.WithCancel(context.Background())
	h := &Handshake{pipe: p, cancel: cancel, err: err}
	if err != nil {
		return h
	}
	go func() {
		var session *Session
		err := contain(func() (err error) {
			if err = conn.HandshakeContext(ctx); err == nil {
				session, err = newSession(conn, !p.isServer)
			}
			return err
		})
		// Closing the pipe first silences pion's goodbye, and anything else that it
		// might encrypt with the session's keys.
		_ = p.Close()
		_ = contain(conn.Close)

		h.mu.Lock()
		h.session, h.err = session, err
		h.mu.Unlock()
		if err == nil {
			p.sendLastFlight()
		}
		done()
	}()
	return h
}

// contain turns a panic in work into the failure of one handshake. It cannot reach
// pion's own code on the two goroutines that pion starts, which read records and
// answer flights: FuzzServerHandshake is the guard for those.
func contain(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
			slog.Error("a DTLS handshake failed", "error", err, "stack", string(debug.Stack()))
		}
	}()
	return work()
}

// Feed takes a datagram from the other side.
func (h *Handshake) Feed(datagram []byte) {
	if !h.pipe.admit(datagram) {
		return
	}
	// A client that goes on after the end has not got the server's last flight.
	if session, _ := h.Result(); session != nil {
		h.pipe.sendLastFlight()
		return
	}
	h.pipe.feed(datagram)
}

// Result returns the session, or why there is none, or for now neither.
func (h *Handshake) Result() (*Session, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.session, h.err
}

// Close abandons the handshake. A session that it made stays valid.
func (h *Handshake) Close() {
	_ = h.pipe.Close()
	h.cancel()
}
