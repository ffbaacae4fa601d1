package playtoken

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/waystone-mmo/waystone/internal/secret"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Lifetime is how long a play token or a resume ticket is good for.
const Lifetime = 5 * time.Minute

// Why [Signer.Verify] refuses a token.
var (
	ErrInvalid = errors.New("the token is not valid")
	ErrExpired = errors.New("the token has expired")
)

// A Grant is what a token allows. Ids travel as strings, because a client that
// reads JSON numbers as floats would round them.
type Grant struct {
	AccountID   int64 `json:"account,string"`
	CharacterID int64 `json:"character,string"`
	// Epoch is the account's. Logging out everywhere makes the token worthless.
	Epoch int64 `json:"epoch,string,omitempty"`
	// Fence is set in a ticket: the lease under which it was issued. A later
	// join makes the ticket worthless.
	Fence int64 `json:"fence,string,omitempty"`
	// To is set in the ticket for a portal.
	To *Destination `json:"to,omitempty"`
}

// A Destination is where a hand-over puts the character.
type Destination struct {
	Zone     string `json:"zone"`
	Instance string `json:"instance,omitempty"`
	// Spawn chooses the zone's spawn point in place of X and Z.
	Spawn bool    `json:"spawn,omitempty"`
	X     float64 `json:"x"`
	Z     float64 `json:"z"`
}

// A Token is a verified [Grant].
type Token struct {
	Grant
	ID        string
	ExpiresAt time.Time
}

type claims struct {
	jwt.RegisteredClaims
	Grant
}

// A Signer holds the cluster's key. It is safe for concurrent use.
type Signer struct {
	key []byte
}

// New returns a Signer with the key in the database, generating it if need be.
func New(ctx context.Context, db store.DBTX) (*Signer, error) {
	key, err := secret.Ensure(ctx, db, "play_token_key", func() ([]byte, error) {
		key := make([]byte, 32)
		_, err := rand.Read(key)
		return key, err
	})
	if err != nil {
		return nil, fmt.Errorf("load the play token key: %w", err)
	}
	return &Signer{key: key}, nil
}

// Sign returns a new token for grant, both signed and as [Signer.Verify] will read it.
func (s *Signer) Sign(grant Grant, lifetime time.Duration) (string, Token, error) {
	id, expires := rand.Text(), jwt.NewNumericDate(time.Now().Add(lifetime))
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{ID: id, ExpiresAt: expires},
		Grant:            grant,
	}).SignedString(s.key)
	if err != nil {
		return "", Token{}, fmt.Errorf("sign a token for character %d: %w", grant.CharacterID, err)
	}
	return signed, Token{Grant: grant, ID: id, ExpiresAt: expires.Time}, nil
}

// Verify checks a token's signature and expiry. It fails with [ErrInvalid] or
// [ErrExpired].
func (s *Signer) Verify(signed string) (Token, error) {
	var c claims
	_, err := jwt.ParseWithClaims(signed, &c,
		func(*jwt.Token) (any, error) { return s.key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}),
		jwt.WithExpirationRequired())
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return Token{}, ErrExpired
	case err != nil:
		return Token{}, ErrInvalid
	}
	return Token{Grant: c.Grant, ID: c.ID, ExpiresAt: c.ExpiresAt.Time}, nil
}
