package guild

import (
	"context"
	"errors"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
)

// characterDeleted takes a character out of its guild at once, since the others cannot wait 30
// days for a leader. What is left to it stays until it can no longer be restored.
func (v *Service) characterDeleted(ctx context.Context, tx game.Tx, permanent bool) error {
	c := v.change(tx)
	c.actor = tx.Character()
	err := c.enter(ctx)
	if err == nil {
		err = c.depart(ctx)
	} else if errors.Is(err, errNoGuild) {
		err = v.queries.DeleteInvitationsOf(ctx, c.actor.CharacterID)
	}
	if err != nil || !permanent {
		return err
	}

	guilds, err := v.queries.ListRemains(ctx, c.actor.CharacterID)
	if err != nil {
		return err
	}
	for _, id := range guilds {
		goods, err := tx.Contents(ctx, v.bank.Of(id))
		if err != nil {
			return err
		}
		if err := tx.Move(ctx, v.bank.Of(id), game.World, goods); err != nil {
			return err
		}
	}
	return nil
}

// accountDeleted erases what the account wrote.
func (v *Service) accountDeleted(ctx context.Context, tx game.Tx, accountID int64) error {
	guilds, err := v.queries.EraseMotds(ctx, accountID)
	if err != nil {
		return err
	}
	for _, id := range guilds {
		c := v.change(tx)
		if err := c.lock(ctx, id); err != nil {
			return err
		}
		if err := c.announce(ctx, ""); err != nil {
			return err
		}
	}
	return nil
}

type exported struct {
	Characters []exportedCharacter `json:"characters"`
	// Motds has the messages of the day that the account wrote, by guild.
	Motds map[string]string `json:"messages_of_the_day"`
}

type exportedCharacter struct {
	Character string    `json:"character"`
	Guild     standing  `json:"guild"`
	Log       []logLine `json:"log"`
}

func (v *Service) export(ctx context.Context, accountID int64) (any, error) {
	characters, err := v.queries.ListCharactersOfAccount(ctx, accountID)
	if err != nil {
		return nil, err
	}
	all := exported{Characters: []exportedCharacter{}, Motds: map[string]string{}}
	for _, c := range characters {
		one := exportedCharacter{Character: c.Name, Log: []logLine{}}
		if one.Guild, err = v.readStanding(ctx, c.ID); err != nil {
			return nil, err
		}
		one.Guild.Motd = "" // it may be another's
		rows, err := v.queries.ListLogOfCharacter(ctx, c.ID)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			one.Log = append(one.Log, v.logLine(store.ListLogRow(row)))
		}
		all.Characters = append(all.Characters, one)
	}
	motds, err := v.queries.ListMotdsOfAccount(ctx, accountID)
	for _, g := range motds {
		all.Motds[g.Name] = g.Motd
	}
	return all, err
}
