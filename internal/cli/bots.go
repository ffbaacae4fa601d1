package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/config"
)

type botsCommand struct {
	bots.Plan
	JSON bool `name:"json" help:"Print the report as one JSON object."`

	config.Database `group:"Database:"`
	config.Content  `group:"Content:"`
}

func (c *botsCommand) Run(ctx context.Context, app *app) error {
	files, err := c.Files()
	if err != nil {
		return err
	}
	db, err := app.openDatabase(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()

	progress := newStatusLine(app.stderr)
	report, err := bots.Run(ctx, db.pool, files, c.Plan, progress)
	progress.clear()
	switch {
	case report.Seconds == 0:
		return err
	case c.JSON:
		return errors.Join(err, json.NewEncoder(app.stdout).Encode(report))
	}
	fmt.Fprint(app.stdout, report)
	return err
}

// A statusLine shows each line in place of the one before on a terminal, and
// passes lines through to anything else.
type statusLine struct {
	out      io.Writer
	terminal bool
	width    int // of what is showing
}

func newStatusLine(out io.Writer) *statusLine {
	s := &statusLine{out: out}
	if file, ok := out.(*os.File); ok {
		info, err := file.Stat()
		s.terminal = err == nil && info.Mode()&os.ModeCharDevice != 0
	}
	return s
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
