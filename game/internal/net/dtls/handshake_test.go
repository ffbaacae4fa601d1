package dtls

import (
	"bytes"
	"crypto/tls"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// anyCookie stands in a client's datagram for the cookie that the server gave, which
// a fuzzer could never guess.
var anyCookie = []byte("twenty-byte stand-in")

// A tape collects the datagrams that one side sends.
type tape struct {
	mu        sync.Mutex
	datagrams [][]byte
}

func (t *tape) record(datagram []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.datagrams = append(t.datagrams, bytes.Clone(datagram))
}

func (t *tape) play() [][]byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.datagrams)
}

// cookie returns the one that ends the server's first answer, or anyCookie.
func (t *tape) cookie() []byte {
	const typeHelloVerifyRequest = 3
	if sent := t.play(); len(sent) > 0 && sent[0][0] == typeHandshake && sent[0][headerSize] == typeHelloVerifyRequest {
		return sent[0][len(sent[0])-len(anyCookie):]
	}
	return anyCookie
}

// clientFlights returns the three datagrams of a client in a real handshake.
func clientFlights(t testing.TB) (hello, retry, finish []byte) {
	t.Helper()
	var fromClient, fromServer tape
	var client *Handshake
	ready := make(chan struct{})
	server := Accept(newCertificate(t), func(d []byte) {
		<-ready
		fromServer.record(d)
		client.Feed(d)
	})
	defer server.Close()
	client = Connect(&tls.Config{InsecureSkipVerify: true}, func(d []byte) {
		fromClient.record(d)
		server.Feed(d)
	}, func() {})
	defer client.Close()
	close(ready)
	result(t, client)

	// On a slow machine a flight may have been repeated.
	sent, cookie := fromClient.play(), fromServer.cookie()
	retry = sent[slices.IndexFunc(sent, func(d []byte) bool { return bytes.Contains(d, cookie) })]
	return sent[0], bytes.ReplaceAll(retry, cookie, anyCookie), sent[len(sent)-1]
}

// answers feeds datagrams to a server, in a bubble, and returns what it sent.
func answers(t *testing.T, cert *tls.Certificate, datagrams ...[]byte) [][]byte {
	t.Helper()
	var sent tape
	server := Accept(cert, sent.record)
	defer server.Close()
	for _, datagram := range datagrams {
		server.Feed(bytes.ReplaceAll(datagram, anyCookie, sent.cookie()))
		synctest.Wait()
	}
	time.Sleep(4 * flightInterval)
	if session, _ := server.Result(); session != nil {
		t.Error("a client that never read the server's key has a session")
	}
	return sent.play()
}

// FuzzServerHandshake looks for a panic in pion, which would end the process. The
// bubble also fails it if a goroutine outlives the handshake.
func FuzzServerHandshake(f *testing.F) {
	cert := newCertificate(f)
	hello, retry, finish := clientFlights(f)
	alert := []byte{21, 0xFE, 0xFD, 10: 9, 12: 2, 2, 40}
	f.Add(hello, retry, finish, finish)
	f.Add(hello, hello, retry, alert)
	f.Add(hello, retry, finish[:len(finish)/2], []byte{})
	f.Add(finish, retry, hello, retry)
	f.Add(hello[:len(hello)-1], alert, slices.Concat(hello, retry), finish)
	f.Fuzz(func(t *testing.T, first, second, third, fourth []byte) {
		synctest.Test(t, func(t *testing.T) {
			datagrams := [][]byte{first, second, third, fourth}
			hasCookie := slices.ContainsFunc(datagrams, func(d []byte) bool { return bytes.Contains(d, anyCookie) })
			if sent := answers(t, cert, datagrams...); showsCertificate(sent, cert) && !hasCookie {
				t.Error("a client with no cookie was sent the certificate")
			}
		})
	})
}

func showsCertificate(sent [][]byte, cert *tls.Certificate) bool {
	return bytes.Contains(slices.Concat(sent...), cert.Certificate[0])
}

func TestTheFuzzersSeedsGetPastTheCookie(t *testing.T) {
	cert := newCertificate(t)
	hello, retry, _ := clientFlights(t)
	synctest.Test(t, func(t *testing.T) {
		if !showsCertificate(answers(t, cert, hello, retry), cert) {
			t.Error("the server did not go on to its certificate")
		}
	})
}

func TestAPanicWhileSendingFailsOnlyTheHandshake(t *testing.T) {
	cert := newCertificate(t)
	hello, _, _ := clientFlights(t)
	synctest.Test(t, func(t *testing.T) {
		server := Accept(cert, func([]byte) { panic("no socket") })
		defer server.Close()
		server.Feed(hello)
		synctest.Wait()
		if _, err := server.Result(); err == nil || !strings.Contains(err.Error(), "no socket") {
			t.Errorf("the handshake gives %v", err)
		}
	})
}
