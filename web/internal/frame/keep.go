package frame

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// kept is a value in a browser's session, which may outlive it.
type kept[T any] struct {
	Value T
	Until time.Time
}

// Keep remembers value on the server for this browser, for ten minutes or until it logs
// in or out. A visitor gets a new cookie, so one that was planted learns nothing.
func Keep[T any](r *http.Request, key string, value T) error {
	v := visitOf(r)
	encoded, err := json.Marshal(kept[T]{value, time.Now().Add(visitorLifetime)})
	if err == nil && v.who.ID == 0 {
		err = v.cookies.RenewToken(r.Context())
	}
	if err != nil {
		return fmt.Errorf("remember %s for a browser: %w", key, err)
	}
	v.cookies.Put(r.Context(), key, encoded)
	return nil
}

// Kept returns what was given to [Keep], if it is still there.
func Kept[T any](r *http.Request, key string) (value T, ok bool) {
	var k kept[T]
	if json.Unmarshal(visitOf(r).cookies.GetBytes(r.Context(), key), &k) != nil || time.Now().After(k.Until) {
		return value, false
	}
	return k.Value, true
}

// Forget undoes [Keep].
func Forget(r *http.Request, key string) { visitOf(r).cookies.Remove(r.Context(), key) }

// LastingCookie returns a cookie that is guarded as the session's is, and that outlives it
// for as long as browsers allow.
func LastingCookie(r *http.Request, name, value string) *http.Cookie {
	session := visitOf(r).cookies.Cookie
	return &http.Cookie{
		Name: session.Name + "_" + name, Value: value, Path: "/", MaxAge: 400 * 24 * 60 * 60,
		Secure: session.Secure, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
}

type viaKey struct{}

type via struct {
	provider string
	proved   bool
}

// Via returns r as a login through a provider, for [Origin].
func Via(r *http.Request, provider string, proved bool) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), viaKey{}, via{provider, proved}))
}
