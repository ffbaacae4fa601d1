package dtls

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	pion "github.com/pion/dtls/v3"
	"github.com/pion/dtls/v3/pkg/crypto/selfsign"
)

func newCertificate(t testing.TB) *tls.Certificate {
	t.Helper()
	cert, err := selfsign.GenerateSelfSigned()
	if err != nil {
		t.Fatal(err)
	}
	return &cert
}

func result(t testing.TB, h *Handshake) *Session {
	t.Helper()
	for deadline := time.Now().Add(45 * time.Second); ; time.Sleep(time.Millisecond) {
		session, err := h.Result()
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("the handshake did not finish: %v", err)
		}
		if session != nil {
			return session
		}
	}
}

// shake joins our two sides. Lose, if set, sees each datagram from the server.
func shake(t testing.TB, lose func([]byte) bool) (client, server *Session) {
	t.Helper()
	var c *Handshake
	ready := make(chan struct{})
	s := Accept(newCertificate(t), func(d []byte) {
		if <-ready; lose == nil || !lose(d) {
			c.Feed(d)
		}
	})
	defer s.Close()
	c = Connect(&tls.Config{InsecureSkipVerify: true}, s.Feed, func() {})
	defer c.Close()
	close(ready)
	return result(t, c), result(t, s)
}

func seal(s *Session, content string) []byte { return s.Seal(append(s.Begin(nil), content...)) }

func opens(s *Session, record []byte, want string) bool {
	content, ok := s.Open(nil, record)
	return ok && string(content) == want
}

// pion's own record layer is the reference for ours.
func TestRecordsAreThoseOfPion(t *testing.T) {
	records := make(chan []byte, 1)
	var server *Handshake
	theirs := newPipe(func(d []byte) {
		if IsHandshake(d) {
			server.Feed(d)
		} else {
			records <- bytes.Clone(d)
		}
	}, maxFromServer, false)
	server = Accept(newCertificate(t), theirs.feed)
	defer server.Close()
	conn, err := pion.ClientWithOptions(patientPipe{theirs}, nowhere, pion.WithInsecureSkipVerify(true))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
	defer cancel()
	if err := conn.HandshakeContext(ctx); err != nil {
		t.Fatal(err)
	}
	session := result(t, server)

	conn.Write([]byte("from pion"))
	if !opens(session, <-records, "from pion") {
		t.Error("we cannot open pion's record")
	}
	record, buffer := seal(session, "from us"), make([]byte, 100)
	theirs.feed(record)
	conn.SetReadDeadline(time.Now().Add(45 * time.Second))
	if n, err := conn.Read(buffer); string(buffer[:n]) != "from us" || len(record) != n+37 {
		t.Errorf("pion read %q from %d bytes: %v", buffer[:n], len(record), err)
	}
}

// A patientPipe lasts beyond the handshake, where deadlines are only deadlines.
type patientPipe struct{ *pipe }

func (patientPipe) SetReadDeadline(time.Time) error { return nil }

func TestForgedAndReplayedRecordsAreRefused(t *testing.T) {
	client, server := shake(t, nil)
	record := seal(client, "hello")
	for i := range record {
		forged := bytes.Clone(record)
		forged[i] ^= 1
		before := bytes.Clone(forged)
		if _, ok := server.Open(nil, forged); ok || !bytes.Equal(forged, before) {
			t.Errorf("with byte %d changed, the record opens (%v) or is altered", i, ok)
		}
	}
	if opens(client, record, "hello") {
		t.Error("a record opens when reflected to its sender")
	}

	late := seal(client, "late")
	for range replayWindow - 2 {
		seal(client, "lost")
	}
	newest := seal(client, "newest")
	if !opens(server, newest, "newest") || !opens(server, late, "late") {
		t.Error("records out of order do not open")
	}
	if opens(server, newest, "newest") || opens(server, late, "late") || opens(server, record, "hello") {
		t.Error("a replayed record opens, or one from before the window")
	}
}

func TestEachLostFlightOfTheServerIsRepeated(t *testing.T) {
	for n := range int32(3) { // the cookie, the certificate and the Finished
		t.Run("", func(t *testing.T) {
			t.Parallel()
			var sent atomic.Int32
			client, server := shake(t, func([]byte) bool { return sent.Add(1) == n+1 })
			if sent.Load() < 4 || !opens(client, seal(server, "hi"), "hi") {
				t.Errorf("the server sent %d datagrams, or the keys differ", sent.Load())
			}
		})
	}
}

func TestRecordsDoNotAllocate(t *testing.T) {
	client, server := shake(t, nil)
	out, in, content := make([]byte, 0, 1200), make([]byte, 0, 1200), make([]byte, 150)
	if n := testing.AllocsPerRun(100, func() {
		if _, ok := server.Open(in, client.Seal(append(client.Begin(out), content...))); !ok {
			t.Fatal("a record does not open")
		}
	}); n > 0 {
		t.Errorf("%v allocations for a record", n)
	}
}

func TestEd25519CertificateIsRefusedByName(t *testing.T) {
	_, key, _ := ed25519.GenerateKey(nil)
	err := CheckCertificate(&tls.Certificate{Certificate: [][]byte{{0}}, PrivateKey: key})
	if err == nil || !strings.Contains(err.Error(), "ed25519") {
		t.Errorf("got %v", err)
	}
}

func FuzzRecords(f *testing.F) {
	client, server := shake(f, nil)
	f.Add(seal(client, "hello"))
	f.Add(append([]byte{typeHandshake, 0xFE, 0xFD, 13: 1}, make([]byte, 60)...))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		fresh := *server
		if content, ok := fresh.Open(nil, datagram); ok && string(content) != "hello" {
			t.Fatalf("a forgery opened to %q", content)
		}
		if _, ok := HelloRandom(datagram); ok && !IsHandshake(datagram) {
			t.Fatal("a hello is no handshake")
		}
	})
}
