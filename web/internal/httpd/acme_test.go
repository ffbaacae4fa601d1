package httpd

import (
	"crypto/tls"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"github.com/waystone-mmo/waystone/test/dbtest"
)

// loopbackDNS answers that every name is 127.0.0.1, and returns its address.
func loopbackDNS(t *testing.T) string {
	listener := listen(t)
	t.Cleanup(func() { listener.Close() })
	go dns.ActivateAndServe(listener, nil, dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		if question := query.Question[0]; question.Qtype == dns.TypeA {
			record, _ := dns.NewRR(question.Name + " A 127.0.0.1")
			reply.Answer = []dns.RR{record}
		}
		w.WriteMsg(reply)
	}))
	return listener.Addr().String()
}

// Pebble is Let's Encrypt's authority for tests. It really checks the challenge.
func TestCertificateComesByACMEAndIsShared(t *testing.T) {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	listener, pool := listen(t), dbtest.New(t)
	silent, orders := log.New(io.Discard, "", 0), db.NewMemoryStore()
	issuer := ca.New(silent, orders, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {}})
	validator := va.New(silent, 0, listener.Addr().(*net.TCPAddr).Port, false, loopbackDNS(t), orders)
	front := wfe.New(silent, orders, validator, issuer, []string{"authority.test"}, false, false, 0, 0)
	authority := httptest.NewTLSServer(front.Handler())
	defer authority.Close()
	defer func(usual *http.Client) { http.DefaultClient = usual }(http.DefaultClient)
	http.DefaultClient = authority.Client() // which trusts the authority's own certificate
	root := issuer.GetRootCert(0).PEM()

	serve := func(listener net.Listener) string {
		config, err := TLS{ACMEDomains: []string{domain}, ACMEDirectory: authority.URL + wfe.DirectoryPath}.Config(pool, slog.New(slog.NewTextHandler(t.Output(), nil)))
		if err != nil {
			t.Fatal(err)
		}
		return startOn(t, Server{Limits: patient, TLS: config}, listener)
	}
	address := serve(listener)
	if protocol, err := fetch(address, domain, root); protocol != "HTTP/2.0" {
		t.Fatalf("got %q, %v", protocol, err)
	}
	if _, err := fetch(address, "other.example.test", root); err == nil {
		t.Error("a name that is not ours was served")
	}

	probe, err := tls.Dial("tcp", address, &tls.Config{ServerName: "web", InsecureSkipVerify: true})
	if err != nil {
		t.Fatalf("by a container's name: %v", err)
	}
	probe.Close()

	authority.Close()
	if _, err := fetch(serve(listen(t)), domain, root); err != nil {
		t.Errorf("another process did not find the certificate in the database: %v", err)
	}
}
