package clienttest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func (c client) use(transport string) {
	c.Do(`Settings.change("transport", Waystone.Transport.%s)`, transport)
}

func TestGodotEveryTransportLeadsToOneWorld(t *testing.T) {
	r := serve(t)
	r.bot("Bob")
	alice, c := r.hero("Alice"), r.client()
	for _, transport := range []string{"DTLS", "ENET", "WEBSOCKET_TLS", "WEBSOCKET", "PORTAL"} {
		t.Log(transport)
		c.use(transport)
		c.paste(alice.pass())
		c.walk("D", 1)
		c.Until(`face("Bob")`)
		c.Shows("Bob")
		c.Do(`Waystone.say("local", %q)`, transport)
		c.Shows("Alice: " + transport)
		c.Do("Waystone.leave()")
	}
}

func TestGodotCase06NothingIsOverTheLimitOfAVPN(t *testing.T) {
	r := serve(t)
	alice, c := r.hero("Alice"), r.client()
	for _, transport := range []string{"DTLS", "ENET"} {
		pass := alice.pass()
		relay := r.relay(&pass, netsim.Conditions{MaxSize: 1200})
		c.use(transport)
		c.paste(pass)
		c.stand()
		// The first line is refused for its length, but the second waits behind it.
		c.Do(`[Waystone.say("local", "x".repeat(4000)), Waystone.say("local", "through")]`)
		c.Shows("Alice: through")
		if largest := relay.Largest(); largest > 1200 {
			t.Errorf("over %s a datagram had %d bytes", transport, largest)
		}
		c.Do("Waystone.leave()")
	}
}

func TestGodotTrustsOnlyThePinnedCertificate(t *testing.T) {
	godottest.Need(t)
	chain, key := issue(t)
	file := filepath.Join(t.TempDir(), "game.pem")
	if err := os.WriteFile(file, []byte(chain+key), 0o600); err != nil {
		t.Fatal(err)
	}
	r := serve(t, "WAYSTONE_DTLS_CERT="+file, "WAYSTONE_DTLS_KEY="+file)
	alice, c := r.hero("Alice"), r.client()
	c.expectDTLSFailures()

	pass := alice.pass()
	forged := pass
	forged.Certificate, _ = issue(t)
	for i, transport := range []string{"DTLS", "WEBSOCKET_TLS"} {
		c.use(transport)
		c.paste(forged)
		c.await("disconnected unreachable", i+1)
		c.Shows(fmt.Sprintf("%s:%d", pass.Host, pass.Port))
	}
	c.never("joined")

	// The token is still good, so it never went out.
	c.use("DTLS")
	c.paste(pass)
	c.stand()
}

// issue returns a certificate as a public authority gives it: with the
// intermediate, and without the root.
func issue(t *testing.T) (chain, key string) {
	t.Helper()
	var parent *x509.Certificate
	var parentKey *ecdsa.PrivateKey
	for _, name := range []string{"root", "intermediate", "game.example.com"} {
		private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			t.Fatal(err)
		}
		template := &x509.Certificate{
			Subject: pkix.Name{CommonName: name}, DNSNames: []string{name},
			NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
			BasicConstraintsValid: true, IsCA: name != "game.example.com",
		}
		if parent == nil {
			parent, parentKey = template, private
		}
		der, err := x509.CreateCertificate(rand.Reader, template, parent, private.Public(), parentKey)
		if err != nil {
			t.Fatal(err)
		}
		if parent != template {
			chain = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})) + chain
		}
		parent, parentKey = template, private
	}
	der, err := x509.MarshalPKCS8PrivateKey(parentKey)
	if err != nil {
		t.Fatal(err)
	}
	return chain, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}
