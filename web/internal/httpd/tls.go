package httpd

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/waystone-mmo/waystone/internal/store"
)

// TLS says where the certificate comes from: files, an ACME authority, or with
// neither nowhere, for plain HTTP.
type TLS struct {
	// CertFile and KeyFile are PEM, and are read again when they change.
	CertFile, KeyFile string
	// ACMEDomains are the names to get certificates for. The authority must be able
	// to reach one of our ports as port 443 of each.
	ACMEDomains []string
	ACMEEmail   string
	// ACMEDirectory is the authority's address; Let's Encrypt's if empty.
	ACMEDirectory string
}

// Config returns the configuration for a [Server], which is nil for plain HTTP.
func (t TLS) Config(db store.DBTX, log *slog.Logger) (*tls.Config, error) {
	switch supplied := t.CertFile != "" || t.KeyFile != ""; {
	case supplied && len(t.ACMEDomains) > 0:
		return nil, errors.New("HTTPS takes a certificate file or ACME domains, not both: unset WAYSTONE_TLS_CERT and WAYSTONE_TLS_KEY, or WAYSTONE_ACME_DOMAINS")
	case supplied:
		files := &certificateFiles{cert: t.CertFile, key: t.KeyFile, log: log}
		if err := files.load(); err != nil {
			return nil, fmt.Errorf("%w; WAYSTONE_TLS_CERT and WAYSTONE_TLS_KEY must name a PEM certificate and its key", err)
		}
		return &tls.Config{GetCertificate: files.get}, nil
	case len(t.ACMEDomains) > 0:
		return t.automatic(db, log), nil
	}
	return nil, nil
}

func (t TLS) automatic(db store.DBTX, log *slog.Logger) *tls.Config {
	manager := &autocert.Manager{
		Prompt:     autocert.AcceptTOS,
		Cache:      certificateCache{store.New(db)},
		HostPolicy: autocert.HostWhitelist(t.ACMEDomains...),
		Email:      t.ACMEEmail,
		Client:     &acme.Client{DirectoryURL: t.ACMEDirectory},
	}
	config := manager.TLSConfig()
	config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		ours := slices.ContainsFunc(t.ACMEDomains, func(domain string) bool { return strings.EqualFold(domain, hello.ServerName) })
		if !strings.Contains(hello.ServerName, ".") {
			hello.ServerName = t.ACMEDomains[0] // probes and Prometheus come by address, or by a name such as "web"
		}
		certificate, err := manager.GetCertificate(hello)
		if err != nil && ours {
			log.Error("get a certificate by ACME", "domain", hello.ServerName, "error", err)
		}
		return certificate, err
	}
	return config
}

// certificateFiles serves a supplied certificate, and takes up its renewals.
type certificateFiles struct {
	cert, key string
	log       *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	seen    [2]time.Time
}

func (f *certificateFiles) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.modified() != f.seen {
		// Half way through a renewal the two files do not match.
		if err := f.load(); err != nil {
			f.log.Warn("keeping the previous certificate", "error", err)
		}
	}
	return f.current, nil
}

func (f *certificateFiles) load() error {
	f.seen = f.modified()
	certificate, err := tls.LoadX509KeyPair(f.cert, f.key)
	if err != nil {
		return fmt.Errorf("load the HTTPS certificate: %w", err)
	}
	f.current = &certificate
	return nil
}

func (f *certificateFiles) modified() (times [2]time.Time) {
	for i, name := range []string{f.cert, f.key} {
		if info, err := os.Stat(name); err == nil {
			times[i] = info.ModTime()
		}
	}
	return times
}

// certificateCache keeps ACME's keys and certificates in PostgreSQL, so that every
// web process has them, and any can answer a challenge that another asked for.
type certificateCache struct{ q *store.Queries }

func (c certificateCache) Get(ctx context.Context, name string) ([]byte, error) {
	data, err := c.q.GetCertificate(ctx, name)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, autocert.ErrCacheMiss
	}
	return data, err
}

func (c certificateCache) Put(ctx context.Context, name string, data []byte) error {
	return c.q.PutCertificate(ctx, name, data)
}

func (c certificateCache) Delete(ctx context.Context, name string) error {
	return c.q.DeleteCertificate(ctx, name)
}
