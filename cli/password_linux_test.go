package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestATerminalHidesThePasswordAndGetsItsEchoBack(t *testing.T) {
	t.Parallel()
	// The interrupt goes last. The read that it abandons restores the echo when it
	// ends, on a descriptor whose number the next terminal would have.
	for _, want := range []struct {
		name, password string
		err            error
	}{{"typed", "open sesame", nil}, {"interrupted", "", context.Canceled}} {
		t.Run(want.name, func(t *testing.T) {
			keyboard, tty := openTerminal(t)
			echoes := func() bool {
				modes, err := unix.IoctlGetTermios(int(tty.Fd()), unix.TCGETS)
				return err == nil && modes.Lflag&unix.ECHO != 0
			}
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			var password string
			done := make(chan error)
			go func() {
				var err error
				password, err = (&app{stdin: tty, stderr: io.Discard}).readPassword(ctx)
				done <- err
			}()

			apptest.Eventually(t, "the echo is off", func() bool { return !echoes() })
			if want.err != nil {
				interrupt()
			} else {
				fmt.Fprintln(keyboard, want.password)
			}
			if err := <-done; password != want.password || !errors.Is(err, want.err) || !echoes() {
				t.Errorf("got %q and %v, with the echo %v; want %+v", password, err, echoes(), want)
			}
		})
	}
}

// openTerminal returns the two ends of a pseudo-terminal.
func openTerminal(t *testing.T) (keyboard, tty *os.File) {
	t.Helper()
	open := func(name string) *os.File {
		file, err := os.OpenFile(name, os.O_RDWR|unix.O_NOCTTY, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { file.Close() })
		return file
	}
	keyboard = open("/dev/ptmx")
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	if err = errors.Join(err, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0)); err != nil {
		t.Fatal(err)
	}
	return keyboard, open(fmt.Sprint("/dev/pts/", number))
}
