package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

// EnsureSecret returns the secret called name, storing the result of generate first
// if there is none. Processes that race all get the winner's value.
// So no key has a default, and every process of a deployment has the same ones.
func EnsureSecret(ctx context.Context, db store.DBTX, name string, generate func() ([]byte, error)) ([]byte, error) {
	queries := store.New(db)
	value, err := queries.GetSecret(ctx, name)
	if err == nil {
		return value, nil
	} else if !errors.Is(err, pgx.ErrNoRows) {
		return nil, fmt.Errorf("read secret %s: %w", name, err)
	}
	if value, err = generate(); err != nil {
		return nil, fmt.Errorf("generate secret %s: %w", name, err)
	}
	if value, err = queries.EnsureSecret(ctx, name, value); err != nil {
		return nil, fmt.Errorf("store secret %s: %w", name, err)
	}
	return value, nil
}
