package pages

import (
	"errors"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

// Invalid refuses a value, with 422. A form shows the message beside the field. Like
// [NotFound] and [Forbidden] it is a [game.Denial], so a rule or an operation that serves both
// the game and the web can return it.
func Invalid(field, message string) error {
	return operation.Refusal{Denial: game.Denial(message), Kind: refusal.KindInvalid, Field: field}
}

// NotFound refuses, with 404, something that is not there or not the sender's.
func NotFound(message string) error {
	return operation.Refusal{Denial: game.Denial(message), Kind: refusal.KindNotFound}
}

// Forbidden refuses, with 403, somebody who may not.
func Forbidden(message string) error {
	return operation.Refusal{Denial: game.Denial(message), Kind: refusal.KindForbidden}
}

// asRefusal turns a handler's denial into what the web side shows.
func asRefusal(err error) error {
	if d, ok := errors.AsType[operation.Refusal](err); ok {
		return &refusal.Error{Kind: d.Kind, Field: d.Field, Message: d.Error()}
	}
	switch d, ok := errors.AsType[game.Denial](err); {
	case !ok:
		return err
	case d == game.ErrGuest:
		return &refusal.Error{Kind: refusal.KindForbidden, Code: "guest", Message: d.Error()}
	case d == game.ErrBusy || d == game.ErrUnavailable || d == game.ErrInDoubt:
		return refusal.Unavailable(d.Error())
	default:
		return refusal.Conflict("", d.Error())
	}
}
