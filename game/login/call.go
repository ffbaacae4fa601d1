package login

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

const (
	// maxRunning is how many calls of one provider may be under way, so that one which hangs
	// cannot take all of a process's connections.
	maxRunning = 256
	maxSubject = 512 // bytes
	maxName    = 100 // characters
)

// A caller runs one provider's functions.
type caller struct {
	name    string
	timeout time.Duration
	running chan struct{}
	protect func(func() error) error
	log     *slog.Logger
}

// call runs fn, and turns whatever goes wrong into a refusal. It returns in time even
// if fn ignores its context.
func call[T any](ctx context.Context, c *caller, fn func(context.Context) (T, error)) (none T, _ error) {
	select {
	case c.running <- struct{}{}:
	default:
		return none, c.refuse(ctx, fmt.Errorf("%d calls are under way", maxRunning))
	}
	timed, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var result T
	done := make(chan error, 1)
	go func() {
		defer func() { <-c.running }()
		done <- c.protect(func() (err error) {
			result, err = fn(timed)
			return err
		})
	}()
	select {
	case err := <-done:
		if err != nil {
			return none, c.refuse(ctx, err)
		}
		return result, nil
	case <-timed.Done():
		return none, c.refuse(ctx, fmt.Errorf("no answer within %v", c.timeout))
	}
}

func (c *caller) refuse(ctx context.Context, err error) error {
	if denial, ok := errors.AsType[game.Denial](err); ok {
		return &refusal.Error{Kind: refusal.KindUnauthenticated, Code: "login_refused", Message: denial.Error()}
	}
	if ctx.Err() == nil { // a client that hung up is not the provider's fault
		c.log.Warn("a login provider failed", "error", err)
	}
	return &refusal.Error{Kind: refusal.KindUnavailable, Code: "provider_unavailable", Message: c.name + " is not answering. Try again in a moment."}
}

// checked refuses an identity that cannot be stored as it is. With an empty subject,
// everybody would share one account.
func checked(id Identity, err error) (gameinfo.LoginIdentity, error) {
	if err == nil && (id.Subject == "" || len(id.Subject) > maxSubject || game.CleanText(id.Subject) != id.Subject) {
		err = fmt.Errorf("the subject %.40q is not 1 to %d bytes of plain text", id.Subject, maxSubject)
	}
	id.Name = game.CleanText(fmt.Sprintf("%.*s", maxName, id.Name))
	return gameinfo.LoginIdentity(id), err
}
