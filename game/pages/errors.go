package pages

import (
	"errors"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

// A denial is a [game.Denial] with a status of its own; a plain one is 409. So rules
// that serve both the game and the web can return it.
type denial struct {
	game.Denial
	kind  refusal.Kind
	field string
}

func (d denial) Unwrap() error { return d.Denial }

// Invalid refuses a value, with 422. A form shows the message beside the field.
func Invalid(field, message string) error {
	return denial{game.Denial(message), refusal.KindInvalid, field}
}

// NotFound refuses, with 404, something that is not there or not the sender's.
func NotFound(message string) error {
	return denial{Denial: game.Denial(message), kind: refusal.KindNotFound}
}

// Forbidden refuses, with 403, somebody who may not.
func Forbidden(message string) error {
	return denial{Denial: game.Denial(message), kind: refusal.KindForbidden}
}

// asRefusal turns a handler's denial into what the web side shows.
func asRefusal(err error) error {
	if d, ok := errors.AsType[denial](err); ok {
		return &refusal.Error{Kind: d.kind, Field: d.field, Message: d.Error()}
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
