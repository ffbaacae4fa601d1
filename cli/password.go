package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/waystone-mmo/waystone/internal/account"
)

// readPassword takes a password from standard input: all of a pipe or a file,
// or one hidden line of a terminal.
func (a *app) readPassword(ctx context.Context) (string, error) {
	read := func() ([]byte, error) {
		// Windows tools begin their output with a byte-order mark, and may write UTF-16.
		text := transform.NewReader(a.stdin, unicode.BOMOverride(transform.Nop))
		// Enough for the longest password, and for one too long to be seen as that.
		return io.ReadAll(io.LimitReader(text, 8*account.MaxPassword))
	}
	if fd, ok := terminal(a.stdin); ok {
		// After Ctrl-C, ReadPassword would not turn the echo back on.
		if state, err := term.GetState(fd); err == nil {
			defer func() { _ = term.Restore(fd, state) }()
		}
		fmt.Fprint(a.stderr, "Password: ")
		defer fmt.Fprintln(a.stderr)
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}

	// A read cannot be cancelled, so an interrupt abandons it.
	var input []byte
	done := make(chan error, 1)
	go func() {
		var err error
		input, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", fmt.Errorf("read the password from standard input: %w", err)
		}
	}
	password, ended := strings.CutSuffix(string(input), "\n")
	if ended {
		password = strings.TrimSuffix(password, "\r")
	}
	return password, nil
}
