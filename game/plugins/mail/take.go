package mail

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/mail/internal/store"
)

var errNoLetter = pages.NotFound("There is no such letter.")

const errEmpty game.Denial = "There is nothing in that letter to take."

// A claim asks for what is in a letter.
type claim struct {
	Letter int64
	// Part, unless it is empty, is all that is wanted, as when the rest would not fit.
	Part game.Goods
	// Pay agrees to the letter's price.
	Pay bool
}

type taken struct {
	Goods game.Goods `json:"goods"`
	Paid  int64      `json:"paid" doc:"The cash on delivery."`
}

// lockOwn returns a letter that the character can see in its mailbox.
func (v *Service) lockOwn(ctx context.Context, tx game.Tx, id int64) (store.MailLetter, error) {
	l, err := v.queries.LockLetter(ctx, id)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return l, errNoLetter
	case err != nil:
		return l, fmt.Errorf("lock letter %d: %w", id, err)
	case l.RecipientID == nil || *l.RecipientID != tx.Character().CharacterID || l.Hidden:
		return l, errNoLetter
	case l.Kind != kindPlayer || l.SenderAccountID == nil:
		return l, nil
	}
	banned, err := v.queries.IsBanned(ctx, *l.SenderAccountID)
	if banned {
		err = errNoLetter
	}
	return l, err
}

func (v *Service) takeGoods(ctx context.Context, tx game.Tx, c claim) (t taken, _ error) {
	if err := v.CheckGuest(ctx, tx); err != nil {
		return t, err
	}
	l, err := v.lockOwn(ctx, tx, c.Letter)
	if err != nil {
		return t, err
	}
	parcel := v.parcels.Of(l.ID)
	gift, err := v.giftIn(ctx, l)
	if err != nil {
		return t, err
	}
	if err := tx.Move(ctx, game.World, parcel, gift); err != nil {
		return t, err
	}
	before, err := tx.Contents(ctx, parcel)
	switch {
	case err != nil:
		return t, err
	case before.Empty():
		return t, errEmpty
	case l.Price > 0 && !c.Pay:
		return t, game.Deny("That letter costs %d gold. To pay, type /mail pay %d.", l.Price, l.ID)
	}
	if err := v.pay(ctx, tx, l); err != nil {
		return t, err
	}

	t = taken{Goods: before, Paid: l.Price}
	if !c.Part.Empty() {
		t.Goods = described(c.Part, before)
	}
	if err := tx.Move(ctx, parcel, tx.Bag(), t.Goods); err != nil {
		return t, err
	}
	left, err := tx.Contents(ctx, parcel)
	if err != nil {
		return t, err
	}
	return t, v.queries.NoteTaken(ctx, store.NoteTakenParams{ID: l.ID, HasGoods: !left.Empty(), KeepSeconds: v.rules.Keep.Seconds()})
}

// described fills in the unique items that part names only by id.
func described(part, whole game.Goods) game.Goods {
	for i, named := range part.Uniques {
		for _, u := range whole.Uniques {
			if u.ID == named.ID {
				part.Uniques[i] = u
			}
		}
	}
	return part
}

// pay sends a letter's price to its sender.
func (v *Service) pay(ctx context.Context, tx game.Tx, l store.MailLetter) (err error) {
	switch payer := tx.Character(); {
	case l.Price == 0:
	case l.SenderID == nil: // deleted while this plugin was left out of the server
		err = tx.Move(ctx, tx.Bag(), game.World, goods.Gold(l.Price))
	default:
		_, err = v.insert(ctx, tx, store.InsertLetterParams{
			Kind: kindPayment, RecipientID: *l.SenderID, SenderID: payer.CharacterID, SenderName: payer.Name, Subject: l.Subject,
		}, tx.Bag(), goods.Gold(l.Price))
	}
	if errors.Is(err, game.ErrNotEnough) {
		return game.Deny("That letter costs %d gold, which you do not have.", l.Price)
	}
	return err
}

// returnable reports whether a letter has goods that are still its sender's.
func returnable(l store.MailLetter) bool {
	return l.Kind == kindPlayer && l.HasGoods && !l.Opened && l.SenderID != nil
}

func (v *Service) returnOwn(ctx context.Context, tx game.Tx, id int64) (none struct{}, _ error) {
	l, err := v.lockOwn(ctx, tx, id)
	if err != nil {
		return none, err
	} else if !returnable(l) {
		return none, game.Deny("Only a player's letter with its goods untouched can be returned.")
	}
	return none, v.sendBack(ctx, tx, l)
}

// sendBack replaces a returnable letter with one to its sender. That does not say why, so
// that an ignored sender learns nothing.
func (v *Service) sendBack(ctx context.Context, tx game.Tx, l store.MailLetter) error {
	held, err := tx.Contents(ctx, v.parcels.Of(l.ID))
	if err != nil {
		return err
	}
	back := store.InsertLetterParams{Kind: kindReturned, RecipientID: *l.SenderID, Subject: l.Subject, Text: l.Text}
	if l.RecipientID != nil {
		was, err := v.server.Presence(ctx, tx, *l.RecipientID)
		if err != nil {
			return err
		}
		back.SenderID, back.SenderName = *l.RecipientID, was[0].Name
	}
	if _, err := v.insert(ctx, tx, back, v.parcels.Of(l.ID), held); err != nil {
		return err
	}
	return v.queries.DeleteLetter(ctx, l.ID)
}

func (v *Service) deleteOwn(ctx context.Context, tx game.Tx, id int64) (none struct{}, _ error) {
	l, err := v.lockOwn(ctx, tx, id)
	if err != nil {
		return none, err
	}
	if gift, err := v.giftIn(ctx, l); err != nil {
		return none, err
	} else if l.HasGoods || !gift.Empty() {
		return none, game.Deny("There is still something in that letter.")
	}
	return none, v.queries.DeleteLetter(ctx, id)
}
