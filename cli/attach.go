package cli

import (
	"context"
	"io"
	"os"
	"time"
)

// attach returns a context that also ends when stdin has a byte or closes, or when the
// parent process ends. Godot can send no signal but a kill, and Windows has none to send.
//
// A parent's death does not always close stdin: Godot's editor leaks its end of the pipe
// to the games and the browser that it starts.
func attach(ctx context.Context, stdin io.Reader) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		_, _ = stdin.Read(make([]byte, 1))
		stop()
	}()
	parent := os.Getppid()
	go func() {
		for ctx.Err() == nil && os.Getppid() == parent {
			time.Sleep(250 * time.Millisecond)
		}
		stop()
	}()
	return ctx, stop
}
