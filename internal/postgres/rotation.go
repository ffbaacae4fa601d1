package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/internal/store"
)

// A RotatingSecret is a secret that can be replaced while processes use it. They
// poll its versions, and start to use a new one only once all of them know it.
type RotatingSecret struct {
	Name     string
	Generate func() ([]byte, error)
}

// A SecretVersion is one value that a [RotatingSecret] has had.
type SecretVersion struct {
	Value []byte
	// Age is on the database's clock, so that all processes agree on it.
	Age time.Duration
}

// SecretVersions are sorted newest first.
type SecretVersions []SecretVersion

// After returns the index of the version in use, if each is used from delay after
// it was added. The first there ever was is used at once.
func (versions SecretVersions) After(delay time.Duration) int {
	for i, version := range versions {
		if version.Age >= delay {
			return i
		}
	}
	return len(versions) - 1
}

// Versions returns at least one version, generating the first if need be.
func (s RotatingSecret) Versions(ctx context.Context, db store.DBTX) (versions SecretVersions, err error) {
	rows, err := store.New(db).ListSecretVersions(ctx, s.Name)
	if err != nil {
		return nil, fmt.Errorf("read secret %s: %w", s.Name, err)
	}
	if len(rows) == 0 {
		value, err := EnsureSecret(ctx, db, s.Name, s.Generate)
		return SecretVersions{{Value: value}}, err
	}
	for _, row := range rows {
		versions = append(versions, SecretVersion{row.Value, time.Duration(row.AgeSeconds * float64(time.Second))})
	}
	return versions, nil
}

// Rotate adds a version.
func (s RotatingSecret) Rotate(ctx context.Context, db store.DBTX) error {
	value, err := s.Generate()
	if err == nil {
		err = store.New(db).AddSecretVersion(ctx, s.Name, value)
	}
	if err != nil {
		return fmt.Errorf("rotate secret %s: %w", s.Name, err)
	}
	return nil
}
