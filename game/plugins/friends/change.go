package friends

import (
	"context"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/friends/internal/store"
)

// requestLife is how long a request waits for an answer.
const requestLife = 30 * 24 * time.Hour

// A change is one transaction by one character.
type change struct {
	*Service
	id, accountID int64
	name          string
	now           time.Time

	tx      game.Querier
	queries *store.Queries
}

// A notice has its recipient's zone read the lists again.
type notice struct {
	Text string `json:",omitempty"`
	// From is the account whose doing it is. One who ignores that is not told.
	From int64 `json:",omitempty"`
}

// lock finds the other character. Until the commit, neither's links change.
func (c *change) lock(ctx context.Context, name string) (game.Whereabouts, error) {
	other, err := c.server.Locate(ctx, c.tx, c.server.World(), name)
	if err != nil {
		return other, err
	}
	if other.CharacterID == c.id {
		return other, game.Deny("That is you.")
	}
	if err := c.queries.LockCharacter(ctx, min(c.id, other.CharacterID)); err != nil {
		return other, err
	}
	return other, c.queries.LockCharacter(ctx, max(c.id, other.CharacterID))
}

// tell has both read their lists again. It says nothing for an empty text.
func (c *change) tell(ctx context.Context, toUs string, other game.Whereabouts, toThem string) error {
	if err := c.notices.Send(ctx, c.tx, notice{Text: toUs}, c.id); err != nil {
		return err
	}
	return c.notices.Send(ctx, c.tx, notice{toThem, c.accountID}, other.CharacterID)
}

// add answers the other's request, or else makes one unless cannotAsk says why not. Its
// replies are the same whether the other is online, hidden or ignoring.
func (c *change) add(ctx context.Context, name string, cannotAsk error) error {
	other, err := c.lock(ctx, name)
	if err != nil {
		return err
	}
	links, err := c.queries.ListOwnLinks(ctx, c.id)
	at := slices.IndexFunc(links, func(l link) bool { return l.ID == other.CharacterID })
	switch {
	case err != nil:
		return err
	case at >= 0 && links[at].Accepted:
		return game.Deny("%s is your friend already.", other.Name)
	case at >= 0:
		return game.Deny("You have asked %s already.", other.Name)
	case len(links) >= c.rules.Size: // a request holds its maker's place, so theirs is never over
		return game.Deny("You can have at most %d friends and requests. Remove one first.", c.rules.Size)
	}

	asked, err := c.queries.LinkExists(ctx, other.CharacterID, c.id)
	switch {
	case err != nil:
		return err
	case asked:
		if err := c.queries.Befriend(ctx, c.id, other.CharacterID); err != nil {
			return err
		}
		return c.tell(ctx, other.Name+" is now your friend.", other, c.name+" is now your friend.")
	case cannotAsk != nil:
		return cannotAsk
	}
	err = c.queries.AddRequest(ctx, store.AddRequestParams{CharacterID: c.id, OtherID: other.CharacterID, ExpiresAt: c.now.Add(requestLife)})
	if err != nil {
		return err
	}
	return c.tell(ctx, "You ask "+other.Name+" to be your friend.", other, c.name+" asks to be your friend. Type /friend add "+c.name+".")
}

// remove ends a friendship, or a request either way. The other is not told, and with quiet
// neither is the actor, even if there was nothing to end.
func (c *change) remove(ctx context.Context, name string, quiet bool) error {
	other, err := c.lock(ctx, name)
	if err != nil {
		return err
	}
	removed, err := c.queries.Unlink(ctx, c.id, other.CharacterID)
	switch {
	case err != nil:
		return err
	case quiet:
		return c.tell(ctx, "", other, "")
	case removed == 0:
		return game.Deny("%s is not in your list.", other.Name)
	}
	return c.tell(ctx, other.Name+" is no longer in your list.", other, "")
}

func (c *change) appearOffline(ctx context.Context, offline bool) error {
	if err := c.server.SetAppearsOffline(ctx, c.tx, c.id, offline); err != nil {
		return err
	}
	text := "You appear online."
	if offline {
		text = "You appear offline, and cannot be whispered to or invited. Type /friend show to end that."
	}
	return c.notices.Send(ctx, c.tx, notice{Text: text}, c.id)
}
