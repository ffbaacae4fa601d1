// Package certificate keeps the game port's certificate current: the files that an
// operator supplies, or else the one that the cluster generates.
//
// Clients pin what the play reply gives them, so a new certificate is published
// beside the old one before it is served.
package certificate

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Source says where certificates come from.
type Source struct {
	// CertFile and KeyFile are empty to use the generated certificate in DB.
	CertFile, KeyFile string
	DB                store.DBTX
}

// A Set is the certificate to serve, followed by those that will replace it.
type Set []*tls.Certificate

// Load returns the certificates as they are now. served is the Set in use, or nil
// at start-up: a changed file is served only after one Set has held both.
func (s Source) Load(ctx context.Context, served Set) (Set, error) {
	if s.CertFile == "" && s.KeyFile == "" {
		return s.loadGenerated(ctx)
	}
	loaded, err := tls.LoadX509KeyPair(s.CertFile, s.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("load the DTLS certificate (%w): set both WAYSTONE_DTLS_CERT and WAYSTONE_DTLS_KEY to PEM files, or neither", err)
	}
	if loaded.Leaf.PublicKeyAlgorithm == x509.Ed25519 {
		return nil, fmt.Errorf("the DTLS certificate %s has an Ed25519 key, which Godot cannot verify: use ECDSA or RSA", s.CertFile)
	}
	if len(served) == 0 || slices.ContainsFunc(served, func(c *tls.Certificate) bool { return c.Leaf.Equal(loaded.Leaf) }) {
		return Set{&loaded}, nil
	}
	return Set{served[0], &loaded}, nil
}

// loadGenerated serves a rotated certificate once every play reply that lacks it
// has expired.
func (s Source) loadGenerated(ctx context.Context) (set Set, err error) {
	versions, err := Generated.Versions(ctx, s.DB)
	if err != nil {
		return nil, err
	}
	for _, version := range slices.Backward(versions[:1+versions.After(playtoken.RotationTime)]) {
		loaded, err := tls.X509KeyPair(version.Value, version.Value)
		if err != nil {
			return nil, fmt.Errorf("read the generated DTLS certificate: %w", err)
		}
		set = append(set, &loaded)
	}
	return set, nil
}

// Pin returns what a client needs to trust any of the set: their chains as PEM, and
// a name that the served one is good for.
func (set Set) Pin() (chains, name string) {
	for _, certificate := range set {
		for _, der := range certificate.Certificate {
			chains += string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
		}
	}
	if names := set[0].Leaf.DNSNames; len(names) > 0 {
		return chains, strings.Replace(names[0], "*", generatedName, 1)
	}
	return chains, set[0].Leaf.Subject.CommonName
}
