package server

import (
	"errors"

	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// A farewell says why a client is refused or disconnected: Reason for its code,
// and Message for its player. As JSON, it is the reply to a join.
type farewell struct {
	OK      bool   `json:"ok"` // always false
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Place is set for the reason "queued", and Endpoint for "redirect".
	Place int `json:"place,omitempty"`
	*cluster.Endpoint
}

func (f *farewell) Error() string { return f.Reason + ": " + f.Message }

func because(reason, message string) *farewell { return &farewell{Reason: reason, Message: message} }

func outdated(what string) *farewell {
	return because("outdated", "Your game needs an update: its "+what+" differs from the server's.")
}

func kicked(reason string) *farewell {
	if reason == "" {
		return because("kicked", "You were kicked.")
	}
	return because("kicked", "You were kicked: "+reason)
}

func redirectTo(node cluster.Endpoint) *farewell {
	return &farewell{Reason: "redirect", Message: "Your zone is on another server.", Endpoint: &node}
}

// The farewells that are always the same. docs/joining.md lists every
// reason, and which of them are worth another try.
var (
	invalidToken = because("invalid_token", "That play token is not valid. Log in again.")
	expiredToken = because("expired_token", "That play token has expired. Log in again.")
	usedToken    = because("used_token", "That play token has already been used. Log in again.")
	loggedOut    = because("invalid_token", "This account has been logged out everywhere. Log in again.")
	noCharacter  = because("no_character", "That character no longer exists.")
	otherWorld   = because("no_character", "That character lives in another world.")
	replaced     = because("replaced", "This character has joined from somewhere else.")
	left         = because("left", "You have left the world.")
	moved        = because("moved", "You are continuing on another connection.")
	full         = because("full", "The server is full. Try again in a moment.")
	unavailable  = because("unavailable", "The server cannot confirm your character right now. Try again in a moment.")
	restarting   = because("restarting", "The server is restarting. Try again in a moment.")
	// hungUp is never sent: the connection is gone.
	hungUp = because("disconnected", "")
)

// explain returns the farewell for err, and whether err is an ordinary refusal
// as opposed to a fault worth logging.
func explain(err error) (f *farewell, ordinary bool) {
	if f, ok := errors.AsType[*farewell](err); ok {
		return f, true
	}
	switch {
	case errors.Is(err, playtoken.ErrInvalid):
		return invalidToken, true
	case errors.Is(err, playtoken.ErrExpired):
		return expiredToken, true
	case errors.Is(err, cluster.ErrTokenSpent):
		return usedToken, true
	case errors.Is(err, cluster.ErrLoggedOut):
		return loggedOut, true
	case errors.Is(err, cluster.ErrNoCharacter):
		return noCharacter, true
	case errors.Is(err, cluster.ErrNoRoom):
		return full, true
	default:
		return unavailable, false
	}
}
