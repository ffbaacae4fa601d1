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

// characterDeleted takes a character out of its party at once, even if it may be restored.
func (v *Service) characterDeleted(ctx context.Context, tx game.Tx, _ bool) error {
	who := tx.Character()
	c := v.change(tx, actor{})
	party, err := c.lock(ctx, who.CharacterID)
	if err != nil {
		return err
	}
	invited, err := c.queries.DeleteInvitationsOf(ctx, who.CharacterID)
	if err == nil {
		err = c.tell(ctx, "", invited...)
	}
	if err != nil || party.ID == 0 {
		return err
	}
	return c.remove(ctx, party, who.CharacterID, "", who.Name+" has left the party.")
}

type exported struct {
	Character string   `json:"character"`
	Members   []string `json:"members"`
	Loot      Loot     `json:"loot"`
}

func (v *Service) export(ctx context.Context, accountID int64) (any, error) {
	queries := store.New(v.server.SQL())
	characters, err := queries.ListMembersOfAccount(ctx, accountID)
	if err != nil {
		return nil, err
	}
	all := []exported{}
	for _, c := range characters {
		party, err := readParty(ctx, queries, c.ID)
		if err != nil {
			return nil, err
		}
		one := exported{Character: c.Name, Loot: party.Loot}
		for _, m := range party.Members {
			one.Members = append(one.Members, m.Name)
		}
		all = append(all, one)
	}
	return all, nil
}
