package guild

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
)

const (
	invitationLife = 7 * 24 * time.Hour
	// maxInvited is how many invitations of one guild may be open.
	maxInvited = 100
	// maxInvitations is how many of its newest a character is shown.
	maxInvitations = 20
)

const errFull game.Denial = "The guild is full."

type person struct {
	Character string `json:"character" doc:"A character's name."`
}

type choice struct {
	Guild string `json:"guild,omitempty" doc:"The name of the guild, or of the character that invited. Without it, the newest invitation."`
}

// locate finds a character of the guild's world by name.
func (c *change) locate(ctx context.Context, name string) (game.Whereabouts, error) {
	found, err := c.server.Locate(ctx, c.tx, c.guild.World, name)
	if errors.Is(err, game.ErrNoCharacter) {
		err = pages.Invalid("character", game.ErrNoCharacter.Error())
	}
	return found, err
}

// invite answers alike whether or not the other ignores the actor. If so, they are not shown it.
func (c *change) invite(ctx context.Context, in person) (string, error) {
	if err := c.enterWith(ctx, mayInvite); err != nil {
		return "", err
	}
	other, err := c.locate(ctx, in.Character)
	if err != nil {
		return "", err
	}
	if _, err := c.queries.GetMember(ctx, other.CharacterID); err == nil {
		return "", pages.Invalid("character", other.Name+" is in a guild already.")
	} else if !errors.Is(err, pgx.ErrNoRows) {
		return "", err
	}
	if err := c.queries.DeleteExpiredInvitations(ctx, c.guild.ID); err != nil {
		return "", err
	}
	switch invited, err := c.queries.ListInvited(ctx, c.guild.ID); {
	case err != nil:
		return "", err
	case len(c.members) >= c.rules.Size:
		return "", errFull
	case len(invited) >= maxInvited:
		return "", game.Deny("The guild has %d open invitations. Take some back first.", len(invited))
	}
	added, err := c.queries.AddInvitation(ctx, store.AddInvitationParams{
		GuildID: c.guild.ID, CharacterID: other.CharacterID, InviterID: c.actor.CharacterID, Seconds: invitationLife.Seconds(),
	})
	if err != nil || added == 0 {
		return other.Name + " has been invited already.", err
	}
	return "You invite " + other.Name + " to the guild.", c.news.Send(ctx, c.tx, notice{}, other.CharacterID)
}

func (c *change) uninvite(ctx context.Context, in person) (string, error) {
	if err := c.enterWith(ctx, mayInvite); err != nil {
		return "", err
	}
	other, err := c.locate(ctx, in.Character)
	if err != nil {
		return "", err
	}
	if removed, err := c.queries.DeleteInvitation(ctx, c.guild.ID, other.CharacterID); err != nil {
		return "", err
	} else if removed == 0 {
		return "", pages.Invalid("character", other.Name+" has not been invited.")
	}
	return other.Name + " is no longer invited.", c.news.Send(ctx, c.tx, notice{}, other.CharacterID)
}

// takeInvitation locks the guild whose invitation the actor means, and uses that up.
func (c *change) takeInvitation(ctx context.Context, in choice) error {
	const errNone game.Denial = "You have no such invitation."
	open, err := c.queries.ListInvitations(ctx, c.actor.CharacterID, maxInvitations)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(open, func(i store.ListInvitationsRow) bool { return in.Guild == "" || game.SameName(i.Guild, in.Guild) })
	if at < 0 {
		at = slices.IndexFunc(open, func(i store.ListInvitationsRow) bool { return game.SameName(i.Inviter, in.Guild) })
	}
	if at < 0 {
		return errNone
	}
	if err := c.lock(ctx, open[at].GuildID); err != nil {
		return err
	}
	taken, err := c.queries.DeleteInvitation(ctx, c.guild.ID, c.actor.CharacterID)
	if err == nil && taken == 0 {
		return errNone
	}
	return err
}

func (c *change) accept(ctx context.Context, in choice) (string, error) {
	if err := c.takeInvitation(ctx, in); err != nil {
		return "", err
	}
	if len(c.members) >= c.rules.Size {
		return "", errFull
	}
	if err := c.admit(ctx, c.ranks[len(c.ranks)-1].Rank, joined); err != nil {
		return "", err
	}
	return "You have joined " + c.guild.Name + ".", c.announce(ctx, c.actor.Name+" has joined the guild.")
}

// admit makes the actor a member.
func (c *change) admit(ctx context.Context, rank int32, as kind) error {
	if added, err := c.queries.AddMember(ctx, store.AddMemberParams{CharacterID: c.actor.CharacterID, GuildID: c.guild.ID, Rank: rank}); err != nil {
		return err
	} else if added == 0 {
		return errInGuild
	}
	if err := c.queries.DeleteInvitationsOf(ctx, c.actor.CharacterID); err != nil {
		return err
	}
	return c.record(ctx, entry{Kind: as})
}

func (c *change) decline(ctx context.Context, in choice) (string, error) {
	if err := c.takeInvitation(ctx, in); err != nil {
		return "", err
	}
	return "You decline to join " + c.guild.Name + ".", c.wakeActor(ctx)
}

func (c *change) leave(ctx context.Context, _ pages.None) (string, error) {
	if err := c.enter(ctx); err != nil {
		return "", err
	}
	if c.own.leads() && len(c.members) > 1 {
		return "", game.Deny("Make another member the leader first, or disband the guild.")
	}
	return "You have left " + c.guild.Name + ".", c.depart(ctx)
}

// depart takes the actor out of the guild. The most senior of the others takes over from
// a leader, and with no other the guild ends.
func (c *change) depart(ctx context.Context) error {
	c.members = slices.DeleteFunc(c.members, func(m member) bool { return m.CharacterID == c.actor.CharacterID })
	if c.own.leads() && len(c.members) == 0 {
		return c.dissolve(ctx, c.actor.CharacterID, "")
	}
	if err := c.remove(ctx, c.actor.CharacterID, entry{Kind: left}); err != nil {
		return err
	}
	if err := c.announce(ctx, c.actor.Name+" has left the guild."); err != nil || !c.own.leads() {
		return err
	}
	return c.appoint(ctx, c.members[0])
}

func (c *change) kick(ctx context.Context, in person) (string, error) {
	if err := c.enterWith(ctx, mayKick); err != nil {
		return "", err
	}
	m, err := c.junior(in.Character)
	if err != nil {
		return "", err
	}
	if err := c.remove(ctx, m.CharacterID, entry{Kind: kicked, SubjectID: m.CharacterID}); err != nil {
		return "", err
	}
	if err := c.tell(ctx, "You have been removed from your guild.", m.CharacterID); err != nil {
		return "", err
	}
	said := m.Name + " has been removed from the guild."
	return said, c.announce(ctx, said, m.CharacterID)
}

// remove ends a membership, and the invitations that the member gave.
func (c *change) remove(ctx context.Context, characterID int64, why entry) error {
	if err := c.queries.RemoveMember(ctx, characterID); err != nil {
		return err
	}
	if err := c.queries.DeleteInvitationsOf(ctx, characterID); err != nil {
		return err
	}
	return c.record(ctx, why)
}

func (c *change) passLead(ctx context.Context, in person) (string, error) {
	if err := c.enterAsLeader(ctx); err != nil {
		return "", err
	}
	m, err := c.junior(in.Character)
	if err != nil {
		return "", err
	}
	return m.Name + " now leads the guild.", c.appoint(ctx, m)
}

// appoint makes a member the leader. Whoever was takes the second rank.
func (c *change) appoint(ctx context.Context, m member) error {
	if err := c.queries.DemoteLeader(ctx, c.guild.ID); err != nil {
		return err
	}
	if err := c.queries.SetMemberRank(ctx, m.CharacterID, leaderRank); err != nil {
		return err
	}
	if err := c.record(ctx, entry{Kind: appointed, SubjectID: m.CharacterID}); err != nil {
		return err
	}
	if err := c.tell(ctx, "You now lead your guild.", m.CharacterID); err != nil {
		return err
	}
	return c.announce(ctx, m.Name+" now leads the guild.", m.CharacterID)
}
