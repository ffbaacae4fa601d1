package party

import (
	"context"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/party/internal/store"
)

// idleLife is how long a party lasts while none of its members plays. Dropping each member
// by itself would give away one who only appears offline.
const idleLife = 24 * time.Hour

func (v *Service) sweep(ctx context.Context, job game.JobRun) error {
	queries := store.New(v.server.SQL())
	if err := queries.SweepInvitations(ctx, job.Time); err != nil {
		return err
	}
	members, err := queries.SweepParties(ctx, job.Time.Add(-idleLife))
	if err != nil {
		return err
	}
	return v.notices.Send(ctx, nil, notice{Text: "The party has ended."}, members...)
}
