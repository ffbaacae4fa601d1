package party

import (
	"context"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/party/internal/store"
)

const (
	errNoParty   game.Denial = "You are not in a party."
	errNotLeader game.Denial = "Only the party's leader can do that."
	errNotMember game.Denial = "Nobody in your party has that name."
)

// An actor is who makes a change, and when.
type actor struct {
	Member
	accountID int64
	// instance is the private instance that they are in, if a new party may keep it.
	instance string
	now      time.Time
}

// A change is one transaction on a party. Every rule is checked in it, under the party's
// lock, and never against a zone's copy.
type change struct {
	*Service
	actor
	tx      game.Querier
	queries *store.Queries
}

func (v *Service) change(tx game.Querier, a actor) *change { return &change{v, a, tx, store.New(tx)} }

// A notice has its recipient's zone read the party again.
type notice struct {
	Text string `json:",omitempty"`
	// From is the account whose doing it is, if one who ignores that is not to be told.
	From int64 `json:",omitempty"`
}

func (c *change) tell(ctx context.Context, text string, to ...int64) error {
	return c.notices.Send(ctx, c.tx, notice{Text: text}, to...)
}

func readParty(ctx context.Context, queries *store.Queries, characterID int64) (party Party, err error) {
	rows, err := queries.ListPartyOf(ctx, characterID)
	for _, row := range rows {
		party.ID, party.Loot, party.Instance = row.PartyID, Loot(row.Loot), row.Instance
		party.Members = append(party.Members, Member{row.CharacterID, row.Name})
	}
	return party, err
}

// lock returns a character's party, or the zero Party. Until the commit, that party does
// not change, and neither the character nor the others join one.
func (c *change) lock(ctx context.Context, characterID int64, others ...int64) (Party, error) {
	for _, id := range slices.Sorted(slices.Values(append(others, characterID))) {
		if err := c.queries.LockCharacter(ctx, id); err != nil {
			return Party{}, err
		}
	}
	if err := c.queries.LockPartyOf(ctx, characterID); err != nil {
		return Party{}, err
	}
	return readParty(ctx, c.queries, characterID)
}

// lockOwn returns the actor's party, if they have one.
func (c *change) lockOwn(ctx context.Context) (Party, error) {
	party, err := c.lock(ctx, c.CharacterID)
	if err == nil && party.ID == 0 {
		err = errNoParty
	}
	return party, err
}

// lockLed returns the actor's party, if they lead it.
func (c *change) lockLed(ctx context.Context) (Party, error) {
	party, err := c.lockOwn(ctx)
	if err == nil && party.Leader() != c.CharacterID {
		err = errNotLeader
	}
	return party, err
}

func (p Party) named(name string) (Member, error) {
	for _, m := range p.Members {
		if game.SameName(m.Name, name) {
			return m, nil
		}
	}
	return Member{}, errNotMember
}

func (c *change) leave(ctx context.Context, _ string) error {
	party, err := c.lockOwn(ctx)
	if err != nil {
		return err
	}
	return c.remove(ctx, party, c.CharacterID, "You have left the party.", c.Name+" has left the party.")
}

func (c *change) kick(ctx context.Context, name string) error {
	party, err := c.lockLed(ctx)
	if err != nil {
		return err
	}
	m, err := party.named(name)
	if err != nil {
		return err
	}
	return c.remove(ctx, party, m.CharacterID, "You have been removed from the party.", m.Name+" has been removed from the party.")
}

// remove takes a character out of a locked party, and ends a party of one.
func (c *change) remove(ctx context.Context, party Party, characterID int64, toThem, toRest string) error {
	err := c.queries.RemoveMember(ctx, characterID)
	if err != nil {
		return err
	}
	led := party.Leader() == characterID
	party.Members = slices.DeleteFunc(party.Members, func(m Member) bool { return m.CharacterID == characterID })
	switch {
	case len(party.Members) < 2:
		toRest += " The party has ended."
		err = c.queries.DeleteParty(ctx, party.ID)
	case party.Instance == game.OwnInstance(characterID): // which is theirs again
		err = c.queries.ResetInstance(ctx, party.ID)
	}
	if err != nil {
		return err
	}
	if led && len(party.Members) > 1 {
		toRest += " " + party.Members[0].Name + " leads it."
	}
	if err := c.tell(ctx, toThem, characterID); err != nil {
		return err
	}
	return c.tell(ctx, toRest, party.ids()...)
}

// promote is the leader's to do, or anyone's while the leader is offline.
func (c *change) promote(ctx context.Context, name string) error {
	party, err := c.lockOwn(ctx)
	if err != nil {
		return err
	}
	if party.Leader() != c.CharacterID {
		if leader, err := c.server.Presence(ctx, c.tx, party.Leader()); err != nil {
			return err
		} else if leader[0].Online {
			return errNotLeader
		}
	}
	m, err := party.named(name)
	if err != nil {
		return err
	}
	if err := c.queries.Promote(ctx, m.CharacterID); err != nil {
		return err
	}
	return c.tell(ctx, m.Name+" leads the party.", party.ids()...)
}

func (c *change) setLoot(ctx context.Context, name string) error {
	party, err := c.lockLed(ctx)
	if err != nil {
		return err
	}
	for rule, description := range lootRules {
		if game.SameName(string(rule), name) {
			if err := c.queries.SetLoot(ctx, party.ID, string(rule)); err != nil {
				return err
			}
			return c.tell(ctx, description, party.ids()...)
		}
	}
	return game.Deny("The loot rules are %s, %s, %s and %s.", LootTurns, LootRandom, LootKiller, LootLeader)
}
