package playtoken

import (
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"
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
	// SessionID is the login that asked for the token. Ending it does the same.
	SessionID int64 `json:"session,string,omitempty"`
	// Staff lets the client into a full world. It gives no other right.
	Staff bool `json:"staff,omitempty"`
	// Fence is set in a ticket: the lease under which it was issued. A later
	// join makes the ticket worthless.
	Fence int64 `json:"fence,string,omitempty"`
	// PlayID names one press of Play. Its play token has it, and so does every
	// ticket and renewed token that follows.
	PlayID string `json:"play,omitempty"`
	// LastJoin is set in a play token: the fence of the character's latest join
	// when Play was pressed.
	LastJoin int64 `json:"last_join,string,omitempty"`
	// Instance is the key of the private instance that the character is in. It lets
	// the client into a full node that runs that instance.
	Instance string `json:"instance,omitempty"`
	// To is set in the ticket for a portal.
	To *Destination `json:"to,omitempty"`
}

// A Destination is where a hand-over puts the character.
type Destination struct {
	Zone     string `json:"zone"`
	Instance string `json:"instance,omitempty"`
	// Copy is the number of the copy to enter, or 0 for any with room.
	Copy int `json:"copy,omitempty"`
	// Spawn chooses the zone's spawn point in place of X, Y and Z.
	Spawn bool    `json:"spawn,omitempty"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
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

// Sign returns a new token for grant, both signed and as [Signer.Verify] will read it.
func (s *Signer) Sign(grant Grant, lifetime time.Duration) (string, Token, error) {
	id, expires := rand.Text(), jwt.NewNumericDate(time.Now().Add(lifetime))
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{ID: id, ExpiresAt: expires},
		Grant:            grant,
	}).SignedString(s.keys.Load().signing)
	if err != nil {
		return "", Token{}, fmt.Errorf("sign a token for character %d: %w", grant.CharacterID, err)
	}
	return signed, Token{Grant: grant, ID: id, ExpiresAt: expires.Time}, nil
}

// Verify checks a token's signature and expiry. It fails with [ErrInvalid] or
// [ErrExpired].
func (s *Signer) Verify(signed string) (Token, error) {
	keys := s.keys.Load()
	token, err := parse(signed, keys.accepted, jwt.WithExpirationRequired())
	if errors.Is(err, ErrInvalid) {
		if _, err := parse(signed, keys.known, jwt.WithoutClaimsValidation()); err == nil {
			return Token{}, ErrExpired // its key has been retired
		}
	}
	return token, err
}

// ReadGrant checks only a token's signature, and returns what the token allowed,
// however long ago. It fails with [ErrInvalid].
func (s *Signer) ReadGrant(signed string) (Grant, error) {
	token, err := parse(signed, s.keys.Load().known, jwt.WithoutClaimsValidation())
	return token.Grant, err
}

func parse(signed string, keys jwt.VerificationKeySet, validation jwt.ParserOption) (Token, error) {
	var c claims
	_, err := jwt.ParseWithClaims(signed, &c,
		func(*jwt.Token) (any, error) { return keys, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}),
		validation)
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return Token{}, ErrExpired
	case err != nil, c.ExpiresAt == nil:
		return Token{}, ErrInvalid
	}
	return Token{Grant: c.Grant, ID: c.ID, ExpiresAt: c.ExpiresAt.Time}, nil
}
