package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// terminal returns the descriptor of a standard stream that is a terminal.
func terminal(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	fd = int(file.Fd())
	return fd, term.IsTerminal(fd)
}

// A statusLine shows each line in place of the one before on a terminal, and
// passes lines through to anything else.
type statusLine struct {
	out      io.Writer
	terminal bool
	width    int // of what is showing
}

func newStatusLine(out io.Writer) *statusLine {
	_, ok := terminal(out)
	return &statusLine{out: out, terminal: ok}
}

func (s *statusLine) Write(line []byte) (int, error) {
	if !s.terminal {
		return s.out.Write(line)
	}
	text := bytes.TrimSuffix(line, []byte("\n"))
	_, err := fmt.Fprintf(s.out, "\r%-*s", s.width, text)
	s.width = len(text)
	return len(line), err
}

func (s *statusLine) clear() {
	if s.width > 0 {
		fmt.Fprintf(s.out, "\r%*s\r", s.width, "")
	}
}
