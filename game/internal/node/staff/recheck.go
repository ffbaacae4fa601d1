package staff

import (
	"context"

	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/command"
)

func init() { handle(inBackground, recheck) }

func recheck(j *job, cmd command.Recheck) (result command.Answer) {
	for _, s := range j.Sessions.All() {
		if s.Token.AccountID != cmd.AccountID && !cmd.Range.Contains(clientip.Plain(s.Addr().Addr())) {
			continue
		}
		result.Affected++
		_ = j.Tasks.Retry(func(ctx context.Context) error { // a node that stops disconnects them all
			err := s.Check(ctx, false)
			if why, barred := reason.For(err); barred {
				s.Close(why)
				return nil
			}
			return err
		})
	}
	return result
}
