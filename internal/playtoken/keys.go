package playtoken

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// RefreshInterval is how often a process looks for new keys.
	RefreshInterval = 2 * time.Second
	// signAfter is how long all processes have to learn a key before any signs with it.
	signAfter = 30 * time.Second
	// RotationTime is how long after a rotation the old key is still accepted. By
	// then every token that it signed has expired.
	RotationTime = 2*signAfter + Lifetime
)

// Key is the cluster's signing key.
var Key = postgres.RotatingSecret{Name: "play_token_key", Generate: func() ([]byte, error) {
	key := make([]byte, 32)
	_, err := rand.Read(key)
	return key, err
}}

// A Signer holds the cluster's keys. It is safe for concurrent use.
type Signer struct {
	db   store.DBTX
	keys atomic.Pointer[keys]
}

type keys struct {
	signing  []byte
	accepted jwt.VerificationKeySet
	// known has the retired keys too, whose tokens can be read but not used.
	known jwt.VerificationKeySet
}

func newKeys(versions postgres.SecretVersions) *keys {
	k := &keys{signing: versions[versions.After(signAfter)].Value}
	for _, version := range versions {
		k.known.Keys = append(k.known.Keys, version.Value)
	}
	k.accepted.Keys = k.known.Keys[:1+versions.After(RotationTime)]
	return k
}

// New returns a Signer with the keys in the database, generating one if need be.
// A process that keeps it runs [Signer.Follow].
func New(ctx context.Context, db store.DBTX) (*Signer, error) {
	s := &Signer{db: db}
	if err := s.refresh(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Signer) refresh(ctx context.Context) error {
	versions, err := Key.Versions(ctx, s.db)
	if err == nil {
		s.keys.Store(newKeys(versions))
	}
	return err
}

// Follow takes up rotations of the key until ctx ends.
func (s *Signer) Follow(ctx context.Context, log *slog.Logger) {
	Poll(ctx, log, s.refresh)
}

// Poll calls refresh every [RefreshInterval] until ctx ends, and logs the first
// failure of each run of them.
func Poll(ctx context.Context, log *slog.Logger, refresh func(context.Context) error) {
	var last error
	for ticks := time.Tick(RefreshInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		bounded, cancel := context.WithTimeout(ctx, RefreshInterval)
		err := refresh(bounded)
		cancel()
		if err != nil && last == nil && ctx.Err() == nil {
			log.Warn("keeping the keys and certificate in use", "error", err)
		}
		last = err
	}
}
