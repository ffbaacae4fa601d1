package guild

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
)

// maxMotd is the length of a message of the day, in characters.
const maxMotd = 500

var errTaken = pages.Invalid("name", "That name is taken, or looks too much like one that is.")

type named struct {
	Name string `json:"name"`
}

type message struct {
	Text string `json:"text,omitempty" doc:"One line. Without it, the message is removed."`
}

func parseName(typed string) (game.Name, error) {
	name, err := game.ParseName(typed)
	if err != nil {
		return name, pages.Invalid("name", err.Error())
	}
	return name, nil
}

func (c *change) create(ctx context.Context, in named) (string, error) {
	if _, err := c.queries.GetMember(ctx, c.actor.CharacterID); err == nil {
		return "", errInGuild
	} else if !errors.Is(err, pgx.ErrNoRows) {
		return "", err
	}
	if err := c.claimName(ctx, in.Name); err != nil {
		return "", err
	}
	for _, rank := range firstRanks {
		if err := c.storeRank(ctx, rank); err != nil {
			return "", err
		}
	}
	if err := c.admit(ctx, leaderRank, founded); err != nil {
		return "", err
	}
	if cost := c.rules.Cost; cost > 0 {
		if err := c.tx.Move(ctx, c.tx.Bag(), game.World, game.Stack(game.Gold, cost)); errors.Is(err, game.ErrNotEnough) {
			return "", game.Deny("Founding a guild costs %d gold.", cost)
		} else if err != nil {
			return "", err
		}
	}
	return "You have founded " + c.guild.Name + ".", c.wakeActor(ctx)
}

// claimName makes the row of a new guild.
func (c *change) claimName(ctx context.Context, typed string) error {
	name, err := parseName(typed)
	if err != nil {
		return err
	}
	if name.PassesForStaff() {
		return pages.Invalid("name", "That name is reserved for staff.")
	}
	c.guild.Name = name.Text
	c.guild.ID, err = c.queries.CreateGuild(ctx, store.CreateGuildParams{World: c.actor.World, Name: name.Text, NameKey: name.Key, NameShape: name.Shape})
	if errors.Is(err, pgx.ErrNoRows) {
		return errTaken
	} else if err != nil {
		return err
	}
	// This comes second, since the insert waits for staff who are retiring the name.
	retired, err := c.queries.NameIsRetired(ctx, name.Key, name.Shape)
	if retired {
		return pages.Invalid("name", "Staff have taken that name out of use. Choose a different one.")
	}
	return err
}

func (c *change) setMotd(ctx context.Context, in message) (string, error) {
	text := game.CleanText(in.Text)
	if n := utf8.RuneCountInString(text); n > maxMotd {
		return "", pages.Invalid("text", fmt.Sprintf("The message has %d characters, and may have %d.", n, maxMotd))
	}
	if err := c.enterWith(ctx, mayMotd); err != nil {
		return "", err
	}
	author, said := &c.actor.AccountID, "The message of the day is set."
	if text == "" {
		author, said = nil, "The message of the day is removed."
	}
	if err := c.queries.SetMotd(ctx, store.SetMotdParams{ID: c.guild.ID, Motd: text, MotdAuthor: author}); err != nil {
		return "", err
	}
	if err := c.record(ctx, entry{Kind: motdSet}); err != nil {
		return "", err
	}
	return said, c.announce(ctx, "")
}

func (c *change) disband(ctx context.Context, _ pages.None) (string, error) {
	if err := c.enterAsLeader(ctx); err != nil {
		return "", err
	}
	return "You have disbanded " + c.guild.Name + ".", c.dissolve(ctx, c.actor.CharacterID, "Your guild has been disbanded by its leader.")
}

// dissolve ends the guild. The bank's vault stays as it is, for the heir to empty: their bag
// may be full, or in another node's hands.
func (c *change) dissolve(ctx context.Context, heir int64, announcement string) error {
	left, err := c.tx.Contents(ctx, c.bank.Of(c.guild.ID))
	if err != nil {
		return err
	}
	if err := c.queries.DeleteGuild(ctx, c.guild.ID); err != nil {
		return err
	}
	var others []int64
	for _, m := range c.members {
		if m.CharacterID != c.actor.CharacterID {
			others = append(others, m.CharacterID)
		}
	}
	if err := c.tell(ctx, announcement, others...); err != nil {
		return err
	}
	if left.Empty() {
		return c.wakeActor(ctx)
	}
	if heir == 0 {
		return pages.Invalid("character", "The guild has no member left. Name a character to take what is in its bank.")
	}
	if err := c.queries.AddRemains(ctx, c.guild.ID, heir); err != nil {
		return err
	}
	if err := c.tell(ctx, "What was in the guild's bank is yours. Type /guild collect to take it.", heir); err != nil {
		return err
	}
	return c.wakeActor(ctx)
}
