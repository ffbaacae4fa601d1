package httpd

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const domain = "play.example.test"

// certify returns a certificate for domain, and its key, as PEM.
func certify(t *testing.T) (certificate, key []byte) {
	private, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{DNSNames: []string{domain}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		t.Fatal(err)
	}
	keyDER, _ := x509.MarshalPKCS8PrivateKey(private)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
}

// fetch asks the server at address for a name, trusting only root, and returns the protocol.
func fetch(address, name string, root []byte) (string, error) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(root)
	transport := &http.Transport{ForceAttemptHTTP2: true, DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: name}}
	response, err := (&http.Client{Transport: transport}).Get("https://" + address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func TestSuppliedCertificateIsServedAndRenewed(t *testing.T) {
	dir, written := t.TempDir(), time.Now()
	settings := TLS{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")}
	write := func(name string, data []byte) {
		written = written.Add(time.Minute)
		os.WriteFile(name, data, 0o600)
		os.Chtimes(name, written, written)
	}
	if _, err := settings.Config(nil, quiet); err == nil || !strings.Contains(err.Error(), "cert.pem") {
		t.Errorf("a missing file gave %v", err)
	}

	first, key := certify(t)
	write(settings.CertFile, first)
	write(settings.KeyFile, key)
	config, err := settings.Config(nil, quiet)
	if err != nil {
		t.Fatal(err)
	}
	address := start(t, Server{Limits: patient, TLS: config})
	want := func(when string, certificate []byte) {
		t.Helper()
		if protocol, err := fetch(address, domain, certificate); protocol != "HTTP/2.0" {
			t.Errorf("%s: %q, %v", when, protocol, err)
		}
	}
	want("at first", first)
	second, key := certify(t)
	write(settings.CertFile, second)
	want("half way through a renewal", first)
	write(settings.KeyFile, key)
	want("after it", second)
}
