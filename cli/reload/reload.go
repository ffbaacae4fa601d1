package reload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"time"
)

// interval is how often the folder is looked at. Polling works alike on every system,
// and on shared folders.
const interval = 250 * time.Millisecond

// Config says what to watch and to run.
type Config struct {
	// Dir is the content folder.
	Dir string
	// Check prints the content's mistakes, and fails if there are any.
	Check func(context.Context) error
	// Serve prepares a server that stops when its standard input closes.
	Serve func() *exec.Cmd
	Log   *slog.Logger
}

// Run runs the server until ctx ends, or until it ends by itself. While the content has
// mistakes, the server that is running goes on, and none is started.
func Run(ctx context.Context, cfg Config) (err error) {
	r := &reloader{Config: cfg}
	defer func() { err = errors.Join(err, r.stop()) }()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()

	var tried stamp
	for previous := look(r.Dir); ; {
		// Only what has stood still for a whole interval: an editor may be halfway
		// through saving.
		current := look(r.Dir)
		if current == previous && current != tried {
			tried = current
			if err := r.try(ctx, current); err != nil {
				return err
			}
		}
		previous = current

		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		case err := <-r.ended:
			r.ended = nil
			if err == nil || look(r.Dir) == r.serving {
				return err
			}
			tried = stamp{} // it may have read a mistake that was saved after the check
		}
	}
}

type reloader struct {
	Config

	// Of the server that is running. With none, ended is nil.
	ended   chan error
	stdin   io.Closer
	serving stamp
}

// try serves the content if it has no mistakes.
func (r *reloader) try(ctx context.Context, content stamp) error {
	err := r.Check(ctx)
	switch running := r.ended != nil; {
	case ctx.Err() != nil:
		return nil
	case err != nil && running:
		r.Log.Error("the content has mistakes, so the server goes on with what it had")
		return nil
	case err != nil:
		r.Log.Error("the content has mistakes, so the server starts once they are corrected")
		return nil
	case running && content.withoutScripts == r.serving.withoutScripts:
		return nil
	case running:
		r.Log.Info("reloading the content")
		if err := r.stop(); err != nil {
			r.Log.Warn("the server did not stop cleanly", "error", err)
		}
	}
	return r.start(content)
}

func (r *reloader) start(content stamp) (err error) {
	cmd := r.Serve()
	if r.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("start the server: %w", err)
	}
	ended := make(chan error, 1)
	r.ended, r.serving = ended, content
	go func() {
		if err := cmd.Wait(); err != nil {
			ended <- fmt.Errorf("the server has ended: %w", err)
		}
		close(ended)
	}()
	return nil
}

func (r *reloader) stop() error {
	if r.ended == nil {
		return nil
	}
	_ = r.stdin.Close() // Wait has closed it, if the server has ended
	err := <-r.ended
	r.ended = nil
	return err
}
