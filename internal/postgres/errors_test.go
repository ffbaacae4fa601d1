package postgres_test

import (
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// startTLSServer starts a server that gets as far as PostgreSQL's TLS handshake,
// with a self-signed certificate for 127.0.0.1.
func startTLSServer(t *testing.T) (port int, certFile string) {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	certFile = filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			io.CopyN(io.Discard, conn, 8) // the request for TLS
			io.WriteString(conn, "S")
			tls.Server(conn, &tls.Config{Certificates: donor.TLS.Certificates}).Handshake()
			conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port, certFile
}

func TestConnectErrorsNameTheirOwnCauseAndNeverThePassword(t *testing.T) {
	t.Parallel()
	good := dbtest.EmptyURL(t)
	u, _ := url.Parse(good)
	tlsPort, certFile := startTLSServer(t)
	for _, c := range []struct {
		url, want     string
		aboutPassword bool
	}{
		{"postgres://waystone:hunter2@" + u.Host + u.Path, "password authentication failed", true},
		{"postgres://u:x@hunter2@127.0.0.1/d", "percent-encoded", true},
		{"postgres://u:1/hunter2@127.0.0.1/d", "percent-encoded", true},
		{"postgres://u:hunter2/1@127.0.0.1/d", "percent-encoded", true},
		{"postgres://u:hunter2%zz@127.0.0.1/d", "percent-encoded", true},
		{"mysql://u:hunter2@127.0.0.1/d", "postgres://USER", true},
		{fmt.Sprintf("postgres://u:hunter2@127.0.0.1:%d/d", apptest.FreePort(t)), "refused): start PostgreSQL", false},
		{"postgres://u:hunter2@127.0.0.1/d?sslmode=verify-full&sslrootcert=missing.pem", "missing.pem: no such file", false},
		{"postgres://u:hunter2@127.0.0.1/d?sslmode=true", "sslmode is invalid", false},
		{"postgres://u:hunter2@127.0.0.1/d?pool_max_conns=many", "cannot parse pool_max_conns", false},
		{"host=127.0.0.1 password='hunter2' connect_timeout=5s", "invalid connect_timeout", false},
		{fmt.Sprintf("postgres://u:hunter2@127.0.0.1:%d/d?sslmode=verify-full", tlsPort), "unknown authority): set sslrootcert", false},
		{fmt.Sprintf("postgres://u:hunter2@127.0.0.1:%d/d?sslmode=verify-ca", tlsPort), "unknown authority): set sslrootcert", false},
		{fmt.Sprintf("postgres://u:hunter2@localhost:%d/d?sslmode=verify-full&sslrootcert=%s", tlsPort, certFile), "that the certificate has", false},
		{strings.Replace(good, "sslmode=disable", "sslmode=require", 1), "does not offer TLS", false},
		{strings.Replace(good, u.Path, "/absent", 1), "does not exist): create it", false},
		{good + "&pgbouncer=true", `"pgbouncer"): correct that parameter`, false},
	} {
		_, err := postgres.Connect(t.Context(), c.url)
		message := fmt.Sprint(err)
		if !strings.Contains(message, c.want) || strings.Contains(message, "password") != c.aboutPassword ||
			strings.Contains(message, "hunter2") || strings.Contains(message, "\n") {
			t.Errorf("%s: got %v, want %q", c.url, err, c.want)
		}
	}
}

func TestTooManyClientsIsNotBlamedOnThePassword(t *testing.T) {
	t.Parallel()
	direct := dbtest.EmptyURL(t)
	limited := dbtest.AsOwner(t, direct, 15)
	pool := dbtest.Connect(t, limited)
	mustExec(t, dbtest.Connect(t, direct), "ALTER ROLE "+pool.Config().ConnConfig.User+" CONNECTION LIMIT 0")

	_, connectErr := postgres.Connect(t.Context(), limited)
	_, _, migrateErr := postgres.Migrate(t.Context(), pool)
	for _, err := range []error{connectErr, migrateErr} {
		if message := fmt.Sprint(err); !strings.Contains(message, "lower pool_max_conns") || strings.Contains(message, "password") {
			t.Errorf("got %v", err)
		}
	}
}
