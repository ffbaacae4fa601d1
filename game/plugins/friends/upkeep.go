package friends

import (
	"context"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/friends/internal/store"
)

// ignoreChanged has the characters of both accounts read their lists again, since an
// ignore hides requests one way and whereabouts the other.
func (v *Service) ignoreChanged(z game.Zone, e *game.IgnoreChanged) {
	if game.Get[view](e.Player) == nil {
		return
	}
	v.read(e.Player)
	accountID, otherID := e.Player.AccountID(), e.CharacterID
	game.Go(z, func(ctx context.Context) (struct{}, error) {
		linked, err := store.New(v.server.SQL()).ListLinkedAccounts(ctx, otherID, accountID)
		if err == nil {
			err = v.notices.Send(ctx, nil, notice{}, linked...)
		}
		return struct{}{}, err
	}, func(_ struct{}, err error) { e.Player.TellError(err) })
}

func (v *Service) sweep(ctx context.Context, job game.JobRun) error {
	expired, err := store.New(v.server.SQL()).SweepRequests(ctx, job.Time)
	if err != nil {
		return err
	}
	var both []int64
	for _, request := range expired {
		both = append(both, request.CharacterID, request.OtherID)
	}
	return v.notices.Send(ctx, nil, notice{}, both...)
}
