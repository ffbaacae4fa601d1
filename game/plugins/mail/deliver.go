package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/mail/internal/store"
)

// The kinds of letter. Only the first has words that another player chose.
const (
	kindPlayer   = "player"
	kindReturned = "returned"
	kindPayment  = "payment"
	kindGame     = "game"
	kindStaff    = "staff"
)

// A Letter is from the game, and not from a player. No mailbox is too full for it, and
// it does not expire while there is something in it.
type Letter struct {
	// To is the recipient's character id.
	To int64
	// From is shown as the sender, as in "Market".
	From, Subject, Text string
	Goods               game.Goods
	// Source is where the goods come from. If it is empty, they are made.
	Source game.Holder
}

// Deliver sends a letter if tx commits, and returns its id. ctx must be that of tx. It fails
// with [game.ErrNoCharacter] if the recipient is gone for good.
func (v *Service) Deliver(ctx context.Context, tx game.Tx, letter Letter) (int64, error) {
	return v.deliverAs(ctx, tx, kindGame, letter)
}

func (v *Service) deliverAs(ctx context.Context, tx game.Tx, kind string, letter Letter) (int64, error) {
	d := draft{Subject: letter.Subject, Text: letter.Text, Goods: letter.Goods}
	if err := d.cleanContents(); err != nil {
		return 0, err
	}
	from, fits := cleanWithin(letter.From, MaxSubject, game.CleanText)
	if !fits {
		return 0, game.Deny("The sender's name can have at most %d characters.", MaxSubject)
	}
	row := store.InsertLetterParams{Kind: kind, RecipientID: letter.To, SenderName: from, Subject: d.Subject, Text: d.Text}
	return v.insert(ctx, tx, row, cmp.Or(letter.Source, game.World), d.Goods)
}

// insert stores a letter, fills its vault from source, and tells the recipient.
func (v *Service) insert(ctx context.Context, tx game.Tx, row store.InsertLetterParams, source game.Holder, goods game.Goods) (int64, error) {
	switch row.HasGoods = !goods.Empty(); {
	case row.Price > 0:
		row.KeepSeconds = v.rules.CashKeep.Seconds()
	case row.Kind == kindPlayer || !row.HasGoods:
		row.KeepSeconds = v.rules.Keep.Seconds()
	}
	id, err := v.queries.InsertLetter(ctx, row)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, game.ErrNoCharacter
	} else if err != nil {
		return 0, fmt.Errorf("store a letter: %w", err)
	}
	if err := tx.Move(ctx, source, v.parcels.Of(id), goods); err != nil {
		// The caller may go on after a denial.
		return 0, cmp.Or(v.queries.DeleteLetter(ctx, id), err)
	}
	if row.Hidden {
		return id, nil
	}
	return id, v.arrivals.Send(ctx, tx, arrival{Kind: row.Kind, From: row.SenderName}, row.RecipientID)
}

// A scriptLetter is what a script gives to send_mail.
type scriptLetter struct {
	From, Subject, Text string
	Items               map[string]int64
	// Key, if not empty, has the character sent at most one letter with it.
	Key string
}

func (v *Service) sendFromScript(z game.Zone, to int64, letter scriptLetter, done ...func(error)) {
	key := letter.Key
	if key != "" {
		key = fmt.Sprint(to, " ", key)
	}
	game.Go(z, func(ctx context.Context) (int64, error) {
		// The script has counted on it, so it is sent even if the zone closes.
		return game.Transact(context.WithoutCancel(ctx), v.server, "script", key, func(ctx context.Context, tx game.Tx) (int64, error) {
			return v.Deliver(ctx, tx, Letter{To: to, From: letter.From, Subject: letter.Subject, Text: letter.Text, Goods: game.Goods{Items: letter.Items}})
		})
	}, func(_ int64, err error) {
		if err != nil {
			v.log.Warn("a script's letter was not sent", "character", to, "error", err)
		}
		for _, fn := range done {
			fn(err)
		}
	})
}
