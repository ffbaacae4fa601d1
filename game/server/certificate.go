package server

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/secret"
)

// generatedName is the name in the generated certificate. Clients pin that
// certificate, so it need not be a name that they could dial.
const generatedName = "waystone"

// loadCertificate returns the supplied DTLS certificate, or else the cluster's
// generated one.
func loadCertificate(ctx context.Context, cfg Config) (tls.Certificate, error) {
	if cfg.CertFile != "" || cfg.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(cfg.CertFile, cfg.KeyFile)
		if err != nil {
			return certificate, fmt.Errorf("load the DTLS certificate (%w): set both WAYSTONE_DTLS_CERT and WAYSTONE_DTLS_KEY to PEM files, or neither", err)
		}
		if certificate.Leaf.PublicKeyAlgorithm == x509.Ed25519 {
			return certificate, fmt.Errorf("the DTLS certificate %s has an Ed25519 key, which Godot cannot verify: use ECDSA or RSA", cfg.CertFile)
		}
		return certificate, nil
	}
	both, err := secret.Ensure(ctx, cfg.Pool, "dtls_certificate", generateCertificate)
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(both, both)
}

// generateCertificate returns a self-signed certificate and its key, as PEM.
func generateCertificate() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: generatedName},
		DNSNames: []string{generatedName},
		// A pin needs no expiry, and players' clocks are often wrong.
		NotBefore:   time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC),
		NotAfter:    time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...,
	), nil
}

// pin returns what a client needs to trust certificate: its chain as PEM, and a
// name that it is good for.
func pin(certificate tls.Certificate) (chain, name string) {
	for _, der := range certificate.Certificate {
		chain += string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	}
	if names := certificate.Leaf.DNSNames; len(names) > 0 {
		return chain, strings.Replace(names[0], "*", generatedName, 1)
	}
	return chain, certificate.Leaf.Subject.CommonName
}
