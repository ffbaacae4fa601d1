package staff

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game/internal/node/offline"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
)

// editOffline edits a character that no node owns, and reports whether it found it
// so. The character's row, the ledger and the answer are one transaction, so no join
// comes between, and the edit happens once.
func editOffline(j *job, cmd command.Edit) (finished bool) {
	var visit *offline.Visit
	attempt := func(ctx context.Context, tx pgx.Tx) error {
		unanswered, err := command.Lock(ctx, tx, j.id, j.NodeID)
		if err != nil || !unanswered {
			return err // an attempt that seemed to fail has committed
		}
		var result command.Answer
		visit, err = offline.Begin(ctx, tx, j.Rooms, cmd.CharacterID)
		switch finished = !errors.Is(err, cluster.ErrContended); {
		case !finished:
			return nil
		case errors.Is(err, cluster.ErrNoCharacter):
			result, err = command.Answer{Failure: "The character no longer exists."}, nil
		case errors.As(err, new(offline.EnterError)):
			result, err = answer(0, err), nil
		case err == nil:
			defer visit.Close()
			e := &editor{Edit: cmd, player: visit.Player, runtime: j.Rooms.Runtime}
			visit.MayTravel = true
			e.apply(func() {})
			visit.Settle()
			err = visit.End(cmd.Place != nil && cmp.Or(e.grantErr, e.moveErr) == nil)
			result = e.answer("Applied to the saved character")
		}
		if err != nil {
			return err
		}
		return command.Reply(ctx, tx, j.id, j.NodeID, result)
	}
	err := j.Tasks.Retry(func(ctx context.Context) error {
		j.offline.Lock() // so that many edits take only one connection
		defer j.offline.Unlock()
		return cluster.TryTransact(ctx, j.Pool, func(tx pgx.Tx) error { return attempt(ctx, tx) })
	})
	if err == nil && visit != nil {
		visit.Committed()
	}
	return err == nil && finished
}
