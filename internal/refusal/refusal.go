package refusal

import (
	"errors"
	"time"
)

// A Kind says what sort of no it is.
type Kind int

// The kinds, each described at its constructor.
const (
	KindInvalid Kind = iota
	KindConflict
	KindNotFound
	KindUnauthenticated
	KindForbidden
	KindTooMany
	KindUnavailable
	// KindMalformed is a request that could not be read at all.
	KindMalformed
	// KindTooLarge is a request over a size limit.
	KindTooLarge
)

// An Error is a refusal.
type Error struct {
	Kind Kind
	// Message is one or more whole sentences.
	Message string
	// Field names the form field or JSON member at fault, if one is.
	Field string
	// Code is a stable word for programs, where they need to branch.
	Code string
	// RetryAfter is how long until asking again may help, if that is known.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// As returns the refusal in err's chain, if there is one.
func As(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// Invalid refuses a value that could never be accepted.
func Invalid(field, message string) error {
	return &Error{Kind: KindInvalid, Field: field, Message: message}
}

// Conflict refuses something that the present state does not allow.
func Conflict(field, message string) error {
	return &Error{Kind: KindConflict, Field: field, Message: message}
}

// NotFound refuses to act on something that is not there, or not the asker's.
func NotFound(message string) error { return &Error{Kind: KindNotFound, Message: message} }

// Unauthenticated refuses someone who has not shown who they are.
func Unauthenticated(message string) error {
	return &Error{Kind: KindUnauthenticated, Message: message}
}

// Forbidden refuses someone who is known and may not.
func Forbidden(message string) error { return &Error{Kind: KindForbidden, Message: message} }

// TooMany refuses someone who is over a rate limit.
func TooMany(message string, retryAfter time.Duration) error {
	return &Error{Kind: KindTooMany, Message: message, RetryAfter: retryAfter}
}

// Unavailable refuses for a passing reason that is not the asker's fault.
func Unavailable(message string) error { return &Error{Kind: KindUnavailable, Message: message} }
