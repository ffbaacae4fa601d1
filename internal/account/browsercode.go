package account

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A game logs in through a browser as in RFC 8252. It keeps a random verifier, and gives
// the browser its hash, the challenge. The browser gets a code, which works only together
// with the verifier. So somebody who starts a login and sends its link to another person
// lacks the code, and somebody who sees the code lacks the verifier.

// browserCodeLifetime leaves time to type a code.
const browserCodeLifetime = 5 * time.Minute

var errWrongBrowserCode = &refusal.Error{
	Kind: refusal.KindUnauthenticated, Code: "login_refused", Message: "That code is wrong, has expired or has been used.",
}

// HandSession returns a code with which a game logs in to who's account: see [TakeSession].
func HandSession(ctx context.Context, db store.DBTX, who Identity, challenge string) (string, error) {
	return insertBrowserCode(ctx, db, challenge, store.InsertBrowserCodeParams{SessionID: &who.SessionID})
}

// HandLogin returns a code with which a game links l to its own account: see [TakeLogin].
func HandLogin(ctx context.Context, db store.DBTX, l Login, challenge string) (string, error) {
	return insertBrowserCode(ctx, db, challenge, store.InsertBrowserCodeParams{Provider: l.Provider, Subject: l.Subject, Name: l.Name})
}

func insertBrowserCode(ctx context.Context, db store.DBTX, challenge string, row store.InsertBrowserCodeParams) (string, error) {
	code := newTypedCode()
	row.Hash, row.Seconds = digest(code+challenge), browserCodeLifetime.Seconds()
	if err := store.New(db).InsertBrowserCode(ctx, row); err != nil {
		return "", fmt.Errorf("store a code for a game: %w", err)
	}
	return code, nil
}

// TakeSession spends the credential "CODE.VERIFIER", and returns who is logged in to the
// browser that got the code. They have given their second factor there.
func TakeSession(ctx context.Context, db store.DBTX, credential string) (Identity, error) {
	row, err := spendBrowserCode(ctx, db, credential)
	if err != nil {
		return Identity{}, err
	} else if row.SessionID == nil {
		return Identity{}, errWrongBrowserCode
	}
	identities, err := Identities(ctx, db, []int64{*row.SessionID})
	if err == nil && len(identities) == 0 {
		err = errWrongBrowserCode
	}
	return identities[*row.SessionID], err
}

// TakeLogin is [TakeSession] for a code from [HandLogin].
func TakeLogin(ctx context.Context, db store.DBTX, credential string) (Login, error) {
	row, err := spendBrowserCode(ctx, db, credential)
	if err == nil && row.SessionID != nil {
		err = errWrongBrowserCode
	}
	return Login{row.Provider, row.Subject, row.Name}, err
}

func spendBrowserCode(ctx context.Context, db store.DBTX, credential string) (store.SpendBrowserCodeRow, error) {
	code, verifier, _ := strings.Cut(credential, ".")
	challenge := sha256.Sum256([]byte(verifier))
	row, err := store.New(db).SpendBrowserCode(ctx, digest(typedCode(code)+base64.RawURLEncoding.EncodeToString(challenge[:])))
	if errors.Is(err, pgx.ErrNoRows) {
		return row, errWrongBrowserCode
	} else if err != nil {
		return row, fmt.Errorf("spend a code from a browser: %w", err)
	}
	return row, nil
}
