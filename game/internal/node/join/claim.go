package join

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
)

const (
	// joinDeadline is when a join that has no answer yet is told to try again.
	// The promise is an answer within 2 s; Godot hangs up after 3.
	joinDeadline = 1900 * time.Millisecond
	// releasePoll is how often a join looks whether the character's owner has
	// let go of it.
	releasePoll = 40 * time.Millisecond
)

// errHeld means that an older session has yet to let go of the character.
var errHeld = errors.New("the character is still online")

// A joining is one join that is under way.
type joining struct {
	*Handler
	session *session.Session
	groups  []int
	reply   []byte // for the client, once it is in
	// checked is set once the account has passed the check for joining.
	checked bool
	// claimed is set from when a claim may have been committed.
	claimed  *cluster.Character
	lease    cluster.Lease
	deadline time.Time

	// request is what the character's owner was last asked, and queued is set once
	// that is a command too.
	request     command.Release
	requestedAt time.Time
	queued      bool
}

// run takes a seat in a room and the lease on the character, and accepts the
// client. If it fails, no lease remains and the token is still good.
func (j *joining) run() (accepted bool) {
	s := j.session
	late := time.AfterFunc(joinDeadline, func() { s.Refuse(reason.Unavailable) })
	defer late.Stop()
	j.deadline = time.Now().Add(joinDeadline)

	for {
		closing := s.Closing()
		if j.mustFinish() {
			closing = nil
		}
		select {
		case j.Slots <- struct{}{}:
		case <-closing:
			return false
		}
		err := j.Tasks.Try(j.claim)
		<-j.Slots

		switch {
		case err == nil && (s.Accept(j.lease, j.groups, j.reply) || s.TookOver()):
			return true
		case err == nil:
			err = reason.Disconnected
		case errors.Is(err, errHeld), errors.Is(err, cluster.ErrContended), errors.Is(err, cluster.ErrZoneMoving):
			time.Sleep(releasePoll)
			continue
		}
		s.Fail(err) // before the clean-up, which may have to wait for the database
		s.LeaveRoom()
		if c := j.claimed; c != nil {
			_ = j.Tasks.Retry(func(ctx context.Context) error { return j.Cluster.Abandon(ctx, *c, s.Token) }) // or Leave frees it
		}
		return false
	}
}

// mustFinish reports whether the join goes on without its client: one that has taken a
// character out of a fight puts it back.
func (j *joining) mustFinish() bool { return j.session.TookOver() && time.Now().Before(j.deadline) }

// claim makes one attempt to take the character. Everything that could refuse the
// client comes before the step that disturbs an older session.
func (j *joining) claim(ctx context.Context) error {
	s := j.session
	if !s.Open() && !j.mustFinish() {
		return reason.Disconnected
	}
	if !j.Tasks.Healthy() {
		return reason.Unavailable
	}
	c, err := j.Cluster.Inspect(ctx, s.Token)
	if err != nil {
		return err
	}
	if c.World != j.World {
		return reason.OtherWorld
	}
	if c.Kicked {
		return reason.Kicked(c.KickReason)
	}
	if !j.checked {
		if err := s.Check(ctx, true); err != nil {
			return err
		}
		j.checked = true
	}

	// An older session on this node goes first, since this one needs its seat.
	if c.Owner != j.Cluster.ID {
		var number int
		to, err := j.Cluster.Destination(ctx, s.Token)
		if err != nil {
			return err
		} else if to != nil {
			c.Zone, c.Instance, number = to.Zone, to.Instance, to.Copy
		}
		if err := s.Reserve(ctx, c.Zone, c.Instance, number, to != nil); err != nil {
			return err
		}
	}
	if c.Owner != 0 {
		return cmp.Or(j.evict(ctx, c), errHeld)
	}

	// An older join's claim may be in doubt, and undoing it would undo this one.
	if j.Sessions.Of(c.ID)[0] != s {
		return errHeld
	}
	j.claimed = &c
	j.lease, err = j.Cluster.Claim(ctx, c, s.Token, clientip.Plain(s.Addr().Addr()))
	if errors.Is(err, cluster.ErrContended) {
		j.claimed = nil
	}
	return err
}
