package mail

import (
	"context"
	"errors"
	"fmt"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/mail/internal/store"
)

var errNoRecipient = pages.Invalid("to", "Nobody in this world has that name.")

// senderShare is the part of a mailbox that one account may fill: a fifth.
const senderShare = 5

// A receipt says what was sent. It has none of the letter's words, since an operation's
// result is kept after the letter has gone.
type receipt struct {
	ID, RecipientID int64
	To              string
	Goods           game.Goods
}

// CheckGuest returns [game.ErrGuest] if the transaction is for a limited guest.
func (v *Service) CheckGuest(ctx context.Context, tx game.Tx) error {
	limited, err := v.server.LimitedGuest(ctx, tx, tx.Character().AccountID)
	if limited {
		return game.ErrGuest
	}
	return err
}

func (v *Service) sendDraft(ctx context.Context, tx game.Tx, d draft) (r receipt, err error) {
	from := tx.Character()
	if err := v.CheckGuest(ctx, tx); err != nil {
		return r, err
	}
	if mute, muted, err := v.server.Muted(ctx, tx, from.AccountID); err != nil {
		return r, err
	} else if muted {
		return r, mute.Denial()
	}
	to, err := v.recipient(ctx, tx, d.To)
	if err != nil {
		return r, err
	}
	if err := v.checkRoom(ctx, to, from.AccountID); err != nil {
		return r, err
	}
	ignored, err := v.server.Ignores(ctx, tx, to.AccountID, from.AccountID)
	if err != nil {
		return r, err
	}

	r = receipt{RecipientID: to.CharacterID, To: to.Name}
	r.ID, err = v.insert(ctx, tx, store.InsertLetterParams{
		Kind: kindPlayer, RecipientID: to.CharacterID, Subject: d.Subject, Text: d.Text, Price: d.Price, Hidden: ignored,
		SenderID: from.CharacterID, SenderAccountID: from.AccountID, SenderName: from.Name,
	}, tx.Bag(), d.Goods)
	if err != nil {
		return r, err
	}
	if !d.Goods.Empty() {
		if r.Goods, err = tx.Contents(ctx, v.parcels.Of(r.ID)); err != nil {
			return r, err
		}
	}
	if err = tx.Move(ctx, tx.Bag(), game.World, goods.Gold(v.rules.Postage)); errors.Is(err, game.ErrNotEnough) {
		err = game.Deny("You need %d gold for the postage.", v.rules.Postage)
	}
	return r, err
}

// recipient finds a character of the sender's world, and keeps it from being deleted meanwhile.
func (v *Service) recipient(ctx context.Context, tx game.Tx, name string) (to game.Identity, _ error) {
	found, err := v.server.Locate(ctx, tx, tx.Character().World, name)
	if err == nil {
		to, err = tx.LockCharacter(ctx, found.CharacterID)
	}
	switch {
	case errors.Is(err, game.ErrNoCharacter):
		return to, errNoRecipient
	case err == nil && to.CharacterID == tx.Character().CharacterID:
		return to, game.Deny("You cannot write to yourself.")
	}
	return to, err
}

// checkRoom answers a sender who is ignored as it would any other.
func (v *Service) checkRoom(ctx context.Context, to game.Identity, senderAccountID int64) error {
	if err := v.queries.LockMailbox(ctx, to.CharacterID); err != nil {
		return fmt.Errorf("lock a mailbox: %w", err)
	}
	switch count, err := v.queries.CountFromPlayers(ctx, senderAccountID, to.CharacterID); {
	case err != nil:
		return fmt.Errorf("count the letters in a mailbox: %w", err)
	case count.Shown >= v.rules.Size:
		return game.Deny("%s's mailbox is full.", to.Name)
	case count.FromSender*senderShare >= v.rules.Size:
		return game.Deny("%s has too many of your letters already.", to.Name)
	}
	return nil
}
