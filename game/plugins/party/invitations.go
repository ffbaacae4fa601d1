package party

import (
	"cmp"
	"context"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/party/internal/store"
)

// invitationLife is how long an invitation can be answered.
const invitationLife = 2 * time.Minute

type invitation = store.ListInvitationsRow

func (c *change) invite(ctx context.Context, name string) error {
	party, err := c.lock(ctx, c.CharacterID)
	switch {
	case err != nil:
		return err
	case party.ID != 0 && party.Leader() != c.CharacterID:
		return errNotLeader
	case len(party.Members) >= c.rules.Size:
		return game.Deny("The party is full.")
	}
	to, err := c.server.Locate(ctx, c.tx, c.server.World(), name)
	switch {
	case err != nil:
		return err
	case to.CharacterID == c.CharacterID:
		return game.Deny("You cannot invite yourself.")
	case !to.Online:
		return game.Deny("%s is not online.", to.Name)
	}
	if theirs, err := readParty(ctx, c.queries, to.CharacterID); err != nil {
		return err
	} else if theirs.ID != 0 {
		return game.Deny("%s is in a party already.", to.Name)
	}

	added, err := c.queries.Invite(ctx, store.InviteParams{
		ToID: to.CharacterID, FromID: c.CharacterID, Instance: c.instance, Now: c.now, ExpiresAt: c.now.Add(invitationLife),
	})
	if err == nil && added > 0 { // asking again would only pester them
		err = c.notices.Send(ctx, c.tx, notice{c.Name + " invites you to a party. Type /party accept.", c.accountID}, to.CharacterID)
	}
	if err != nil {
		return err
	}
	// To one who is ignored, it is as if there were no answer.
	return c.tell(ctx, "You invite "+to.Name+" to your party.", c.CharacterID)
}

// takeInvitation removes the actor's invitation from the character with this name, or with
// no name the newest, and returns it.
func (c *change) takeInvitation(ctx context.Context, name string) (invitation, error) {
	all, err := c.queries.ListInvitations(ctx, c.CharacterID, c.now)
	if err != nil {
		return invitation{}, err
	}
	for _, i := range all {
		if name == "" || game.SameName(i.Name, name) {
			return i, c.queries.DeleteInvitation(ctx, c.CharacterID, i.FromID)
		}
	}
	return invitation{}, game.Deny("You have no such invitation. It may have run out.")
}

func (c *change) decline(ctx context.Context, name string) error {
	i, err := c.takeInvitation(ctx, name)
	if err != nil {
		return err
	}
	if err := c.notices.Send(ctx, c.tx, notice{c.Name + " declines your invitation.", c.accountID}, i.FromID); err != nil {
		return err
	}
	return c.tell(ctx, "You decline the invitation of "+i.Name+".", c.CharacterID)
}

func (c *change) accept(ctx context.Context, name string) error {
	i, err := c.takeInvitation(ctx, name)
	if err != nil {
		return err
	}
	party, err := c.lock(ctx, i.FromID, c.CharacterID)
	if err != nil {
		return err
	}
	own, err := readParty(ctx, c.queries, c.CharacterID)
	switch {
	case err != nil:
		return err
	case own.ID != 0:
		return game.Deny("You are in a party already. Leave it first.")
	case party.ID == 0:
		party, err = c.found(ctx, i)
	case party.Leader() != i.FromID:
		return game.Deny("%s no longer leads a party.", i.Name)
	case len(party.Members) >= c.rules.Size:
		return game.Deny("That party is full.")
	}
	if err != nil {
		return err
	}
	if err := c.queries.AddMember(ctx, c.CharacterID, party.ID); err != nil {
		return err
	}
	if err := c.tell(ctx, "You join the party of "+i.Name+".", c.CharacterID); err != nil {
		return err
	}
	return c.tell(ctx, c.Name+" joins the party.", party.ids()...)
}

// found makes a party of the inviter. If either is in a private instance, the party keeps
// that one, so that calling for help does not undo what they have done there.
func (c *change) found(ctx context.Context, i invitation) (Party, error) {
	id, err := c.queries.CreateParty(ctx, string(LootTurns))
	if instance := cmp.Or(i.Instance, c.instance); err == nil && instance != "" {
		err = c.queries.AdoptInstance(ctx, id, instance)
	}
	if err != nil {
		return Party{}, err
	}
	return Party{ID: id, Members: []Member{{i.FromID, i.Name}}}, c.queries.AddMember(ctx, i.FromID, id)
}
