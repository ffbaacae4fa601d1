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

// characterDeleted only tells the others. The lists leave a deleted character out, so its
// friends are back if it is restored, and its rows go with it for good.
func (v *Service) characterDeleted(ctx context.Context, tx game.Tx, _ bool) error {
	linked, err := store.New(tx).ListLinked(ctx, tx.Character().CharacterID)
	if err != nil {
		return err
	}
	return v.notices.Send(ctx, tx, notice{}, linked...)
}

type exported struct {
	Character      string   `json:"character"`
	Friends        []string `json:"friends,omitempty"`
	Asked          []string `json:"asked,omitempty"`
	Requests       []string `json:"requests,omitempty"`
	AppearsOffline bool     `json:"appears_offline"`
}

// export holds what the player's own lists show, and so nothing of who ignores them.
func (v *Service) export(ctx context.Context, accountID int64) (any, error) {
	characters, err := store.New(v.server.SQL()).ListCharactersOfAccount(ctx, accountID)
	if err != nil {
		return nil, err
	}
	all := []exported{}
	for _, c := range characters {
		s, err := v.load(ctx, c.ID)
		if err != nil {
			return nil, err
		}
		one := exported{Character: c.Name, AppearsOffline: s.appearsOffline}
		for _, l := range s.links {
			if l.Accepted {
				one.Friends = append(one.Friends, l.Name)
			} else {
				one.Asked = append(one.Asked, l.Name)
			}
		}
		for _, r := range s.requests {
			one.Requests = append(one.Requests, r.Name)
		}
		all = append(all, one)
	}
	return all, nil
}
