package mail

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/mail/internal/store"
)

// batchSize is how many letters one statement makes or removes.
const batchSize = 5000

// sweep ends the letters that have expired, or have lost their recipient.
func (v *Service) sweep(ctx context.Context, job game.JobRun) error {
	for deleted := int64(batchSize); deleted >= batchSize; {
		var err error
		if deleted, err = v.queries.DeleteEndedLetters(ctx, job.Time, batchSize); err != nil {
			return fmt.Errorf("delete old letters: %w", err)
		}
	}
	return game.Sweep(ctx, v.server, "expire", func(failed []int64) ([]int64, error) {
		return v.queries.ListEndedParcels(ctx, store.ListEndedParcelsParams{Now: job.Time, Failed: failed, Size: batchSize})
	}, func(ctx context.Context, tx game.Tx, id int64) error { return v.expire(ctx, tx, id, job.Time) })
}

func (v *Service) expire(ctx context.Context, tx game.Tx, id int64, now time.Time) error {
	switch l, err := v.queries.LockLetter(ctx, id); {
	case errors.Is(err, pgx.ErrNoRows):
		return nil
	case err != nil:
		return err
	case !l.HasGoods, l.RecipientID != nil && (l.ExpiresAt == nil || l.ExpiresAt.After(now)): // taken meanwhile
		return nil
	case returnable(l):
		return v.sendBack(ctx, tx, l)
	case l.RecipientID != nil:
		return v.queries.KeepLetter(ctx, id)
	}
	// Its owner has been deleted for good.
	goods, err := tx.Contents(ctx, v.parcels.Of(id))
	if err != nil {
		return err
	}
	if err := tx.Move(ctx, v.parcels.Of(id), game.World, goods); err != nil {
		return err
	}
	return v.queries.DeleteLetter(ctx, id)
}

// characterDeleted returns what is others'. The character's own letters, of which there may
// be any number, lose their recipient with its row, and are left to the sweep.
func (v *Service) characterDeleted(ctx context.Context, tx game.Tx, permanent bool) error {
	id := tx.Character().CharacterID
	letters, err := v.queries.LockReturnable(ctx, id)
	if err != nil {
		return fmt.Errorf("list the letters to return: %w", err)
	}
	for _, l := range letters {
		if err := v.sendBack(ctx, tx, l); err != nil {
			return fmt.Errorf("return letter %d: %w", l.ID, err)
		}
	}
	if permanent {
		return v.queries.EraseSender(ctx, id)
	}
	return nil
}

type exported struct {
	Received []received `json:"received"`
	Sent     []sent     `json:"sent"`
}

type sent struct {
	ID      pages.ID  `json:"id"`
	To      string    `json:"to"`
	Subject string    `json:"subject"`
	Text    string    `json:"text"`
	Price   int64     `json:"price"`
	SentAt  time.Time `json:"sent_at"`
}

// export gives the letters of each character, by its id.
func (v *Service) export(ctx context.Context, accountID int64) (any, error) {
	characters, err := v.queries.ListOwnCharacters(ctx, accountID)
	if err != nil {
		return nil, err
	}
	all := map[int64]exported{}
	for _, id := range characters {
		letters := exported{Received: []received{}, Sent: []sent{}}
		for paging := (pages.Paging{Size: batchSize}); ; {
			page, err := v.mailbox(ctx, id, paging)
			if err != nil {
				return nil, err
			}
			letters.Received = append(letters.Received, page.Items...)
			if paging.Cursor = page.Next; page.Next == "" {
				break
			}
		}
		rows, err := v.queries.ListSentLetters(ctx, id)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			letters.Sent = append(letters.Sent, sent{pages.ID(row.ID), row.Recipient, row.Subject, row.Text, row.Price, row.SentAt})
		}
		all[id] = letters
	}
	return all, nil
}
