package guild

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
)

const (
	errNoGuild game.Denial = "You are not in a guild."
	errInGuild game.Denial = "You are in a guild already."
)

var errNoSuchGuild = pages.NotFound("There is no such guild.")

type member = store.ListMembersRow

// A change is one transaction on one guild.
type change struct {
	*Service
	tx game.Tx
	// actor is zero for staff.
	actor game.Identity

	// What is read once the guild is locked. members and ranks have the highest first.
	guild   store.GuildGuild
	members []member
	ranks   []rank
	// own is the actor's rank, after [change.enter].
	own rank
}

// change begins a change. The service's queries are part of tx, given its context.
func (v *Service) change(tx game.Tx) *change { return &change{Service: v, tx: tx} }

// lock waits for the guild's other changes to end, and reads it.
func (c *change) lock(ctx context.Context, guildID int64) (err error) {
	if c.guild, err = c.queries.LockGuild(ctx, guildID); errors.Is(err, pgx.ErrNoRows) {
		return errNoSuchGuild
	} else if err != nil {
		return err
	}
	if c.ranks, err = c.readRanks(ctx, guildID); err != nil {
		return err
	}
	c.members, err = c.queries.ListMembers(ctx, guildID)
	return err
}

// enter locks the actor's guild. The rank that counts is the one that they have by then.
func (c *change) enter(ctx context.Context) error {
	before, err := c.queries.GetMember(ctx, c.actor.CharacterID)
	if err == nil {
		err = c.lock(ctx, before.GuildID)
	}
	var now store.GetMemberRow
	if err == nil {
		now, err = c.queries.GetMember(ctx, c.actor.CharacterID)
	}
	switch {
	case errors.Is(err, pgx.ErrNoRows), errors.Is(err, errNoSuchGuild), err == nil && now.GuildID != before.GuildID:
		return errNoGuild
	case err != nil:
		return err
	}
	c.own = c.ranks[now.Rank]
	return nil
}

// enterWith is enter for an action that needs a right.
func (c *change) enterWith(ctx context.Context, need right) error {
	err := c.enter(ctx)
	if err == nil && !c.own.has(need) {
		return pages.Forbidden("Your rank may not " + need.describe() + ".")
	}
	return err
}

// enterAsLeader is enter for an action that only the leader may take.
func (c *change) enterAsLeader(ctx context.Context) error {
	err := c.enter(ctx)
	if err == nil && !c.own.leads() {
		return pages.Forbidden("Only the guild's leader may do that.")
	}
	return err
}

// member finds a member by name.
func (c *change) member(name string) (member, error) {
	at := slices.IndexFunc(c.members, func(m member) bool { return game.SameName(m.Name, name) })
	if at < 0 {
		return member{}, pages.Invalid("character", "Nobody in the guild has that name.")
	}
	return c.members[at], nil
}

// junior finds a member whose rank is below the actor's.
func (c *change) junior(name string) (member, error) {
	m, err := c.member(name)
	if err == nil && m.Rank <= c.own.Rank {
		return m, pages.Forbidden(m.Name + "'s rank is not below yours.")
	}
	return m, err
}

// A notice is a message to a member's zone, which then reads their membership again.
type notice struct {
	// Text may be empty. From is the account that caused it, or 0 if ignoring must not hide it.
	Text string
	From int64
}

// announce tells the members who are playing of a change. The actor hears the action's own
// reply instead, and so do those in except.
func (c *change) announce(ctx context.Context, text string, except ...int64) error {
	var others []int64
	for _, m := range c.members {
		if m.CharacterID != c.actor.CharacterID && !slices.Contains(except, m.CharacterID) {
			others = append(others, m.CharacterID)
		}
	}
	if err := c.news.Send(ctx, c.tx, notice{text, c.actor.AccountID}, others...); err != nil {
		return err
	}
	return c.wakeActor(ctx)
}

// wakeActor brings the game up to date for an actor who is on the portal as well.
func (c *change) wakeActor(ctx context.Context) error {
	if c.actor.CharacterID == 0 {
		return nil
	}
	return c.news.Send(ctx, c.tx, notice{}, c.actor.CharacterID)
}

// tell tells characters of what has been done to them, when they next play.
func (c *change) tell(ctx context.Context, text string, to ...int64) error {
	return c.personal.Send(ctx, c.tx, notice{Text: text}, to...)
}
