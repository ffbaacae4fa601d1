// Package reason lists why a client is refused or disconnected.
package reason

import (
	"errors"
	"slices"

	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// A Reason says why a client is refused or disconnected: Code for its program,
// and Message for its player. As JSON, it is the reply to a join.
type Reason struct {
	OK      bool   `json:"ok"` // always false
	Code    string `json:"reason"`
	Message string `json:"message"`
	// Place is set for the code "queued", and Endpoint for "redirect".
	Place int `json:"place,omitempty"`
	*cluster.Endpoint
	// Content is the hash of the node's content, if that is what is outdated.
	Content string `json:"content,omitempty"`
}

func (r *Reason) Error() string { return r.Code + ": " + r.Message }

// Lingers reports whether a player could bring r about, so that it must be no way out of
// a fight. The rest are the decisions of staff and the server.
func (r *Reason) Lingers() bool {
	return !slices.Contains([]string{"kicked", "banned", "maintenance", "restarting"}, r.Code)
}

// New returns a reason.
func New(code, message string) *Reason { return &Reason{Code: code, Message: message} }

// Outdated names what the client has another version of.
func Outdated(what string) *Reason {
	return New("outdated", "Your game needs an update: its "+what+" differs from the server's.")
}

// OutdatedContent is [Outdated] for what a client can fetch again by itself.
func OutdatedContent(hash string) *Reason {
	r := Outdated("content")
	r.Content = hash
	return r
}

// Kicked passes on what staff gave as their reason, if anything.
func Kicked(why string) *Reason {
	if why == "" {
		return New("kicked", "You were kicked.")
	}
	return New("kicked", "You were kicked: "+why)
}

// Redirect sends the client to another node.
func Redirect(node cluster.Endpoint) *Reason {
	return &Reason{Code: "redirect", Message: "Your zone is on another server.", Endpoint: &node}
}

// The reasons that are always the same. docs/joining.md lists every code,
// and which of them are worth another try.
var (
	invalidToken = New("invalid_token", "That play token is not valid. Log in again.")
	expiredToken = New("expired_token", "That play token has expired. Log in again.")
	usedToken    = New("used_token", "That play token has already been used. Log in again.")
	loggedOut    = New("invalid_token", "You have been logged out. Log in again.")
	noCharacter  = New("no_character", "That character no longer exists.")
	OtherWorld   = New("no_character", "That character lives in another world.")
	Replaced     = New("replaced", "This character has joined from somewhere else.")
	Left         = New("left", "You have left the world.")
	Moved        = New("moved", "You are continuing on another connection.")
	Full         = New("full", "The server is full. Try again in a moment.")
	Unavailable  = New("unavailable", "The server cannot confirm your character right now. Try again in a moment.")
	Restarting   = New("restarting", "The server is restarting. Try again in a moment.")
	// Disconnected is never sent: the connection is gone.
	Disconnected = New("disconnected", "")
)

// For returns the reason for err, and whether err is an ordinary refusal
// as opposed to a fault worth logging.
func For(err error) (r *Reason, ordinary bool) {
	if r, ok := errors.AsType[*Reason](err); ok {
		return r, true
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
	case errors.Is(err, cluster.ErrNoRoom), errors.Is(err, cluster.ErrInstanceFull):
		return Full, true
	default:
		return Unavailable, false
	}
}
