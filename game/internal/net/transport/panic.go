package transport

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// A PanicError is a panic in a [Handler] or [Session], or on a goroutine of one
// connection.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

// recovering runs work for one connection, on a goroutine where a panic would end the
// process. It logs a panic, and returns it as a [*PanicError].
func recovering(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			failure := &PanicError{value, debug.Stack()}
			slog.Error("a WebSocket connection failed", "error", failure, "stack", string(failure.Stack))
			err = failure
		}
	}()
	return work()
}
