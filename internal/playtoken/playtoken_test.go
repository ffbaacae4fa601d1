package playtoken

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/go-cmp/cmp"

	"github.com/waystone-mmo/waystone/internal/postgres"
)

func sign(t *testing.T, s *Signer, grant Grant, lifetime time.Duration) string {
	t.Helper()
	signed, _, err := s.Sign(grant, lifetime)
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

func TestGrantSurvivesSigning(t *testing.T) {
	signer := withKey("one key")
	want := Grant{AccountID: 1, CharacterID: 9007199254740993, Fence: 7, To: &Destination{Zone: "cave", X: 1.5}}

	first, err := signer.Verify(sign(t, signer, want, time.Minute))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, first.Grant); diff != "" {
		t.Error(diff)
	}
	if second, _ := signer.Verify(sign(t, signer, want, time.Minute)); second.ID == first.ID {
		t.Errorf("two tokens share the id %q", first.ID)
	}
}

func TestVerifyRefuses(t *testing.T) {
	signer, stranger := withKey("one key"), withKey("another")
	mine := strings.Split(sign(t, signer, Grant{CharacterID: 1}, time.Minute), ".")
	theirs := strings.Split(sign(t, signer, Grant{CharacterID: 2}, time.Minute), ".")
	unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, jwt.MapClaims{"exp": time.Now().Add(time.Hour).Unix()}).
		SignedString(jwt.UnsafeAllowNoneSignatureType)
	if err != nil {
		t.Fatal(err)
	}
	for name, tc := range map[string]struct {
		token string
		want  error
	}{
		"empty":                {"", ErrInvalid},
		"unsigned":             {unsigned, ErrInvalid},
		"another key":          {sign(t, stranger, Grant{}, time.Minute), ErrInvalid},
		"another key, expired": {sign(t, stranger, Grant{}, -time.Minute), ErrInvalid},
		"swapped claims":       {mine[0] + "." + theirs[1] + "." + mine[2], ErrInvalid},
		"expired":              {sign(t, signer, Grant{}, -time.Minute), ErrExpired},
	} {
		if _, err := signer.Verify(tc.token); !errors.Is(err, tc.want) {
			t.Errorf("%s: got %v, want %v", name, err, tc.want)
		}
	}
}

func withKey(key string) *Signer { return withKeys(postgres.SecretVersion{Value: []byte(key)}) }

func withKeys(versions ...postgres.SecretVersion) *Signer {
	s := new(Signer)
	s.keys.Store(newKeys(versions))
	return s
}

func TestProcessesAgreeThroughARotation(t *testing.T) {
	old := postgres.SecretVersion{Value: []byte("old"), Age: time.Hour}
	at := func(age time.Duration) *Signer {
		return withKeys(postgres.SecretVersion{Value: []byte("new"), Age: age}, old)
	}
	for name, tc := range map[string]struct {
		signer, verifier *Signer
		want             error
	}{
		"the verifier has not heard yet": {at(signAfter - time.Second), withKeys(old), nil},
		"the verifier lags":              {at(signAfter), at(0), nil},
		"the old key's last token":       {at(signAfter - time.Second), at(signAfter + Lifetime), nil},
		"the new key signs":              {at(signAfter), withKeys(old), ErrInvalid},
		"the old key is retired":         {withKeys(old), at(RotationTime), ErrExpired},
	} {
		if _, err := tc.verifier.Verify(sign(t, tc.signer, Grant{}, time.Hour)); !errors.Is(err, tc.want) {
			t.Errorf("%s: got %v, want %v", name, err, tc.want)
		}
	}
}
