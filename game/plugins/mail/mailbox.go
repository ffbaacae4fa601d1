package mail

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/mail/internal/store"
)

// mostUnread is where counting stops, so that a huge mailbox costs no more than another.
const mostUnread = 100

// A received is a letter as its recipient sees it.
type received struct {
	ID         pages.ID         `json:"id"`
	Kind       string           `json:"kind" doc:"player, returned, payment, game or staff."`
	From       string           `json:"from" doc:"Empty if the sender has been deleted."`
	Subject    string           `json:"subject"`
	Text       string           `json:"text"`
	Items      map[string]int64 `json:"items" doc:"Counts by id, with gold among them."`
	Uniques    []game.Unique    `json:"uniques"`
	Price      int64            `json:"price" doc:"The gold that taking the goods costs."`
	Returnable bool             `json:"returnable"`
	Read       bool             `json:"read"`
	SentAt     time.Time        `json:"sent_at"`
	ExpiresAt  *time.Time       `json:"expires_at,omitempty" doc:"Left out if the letter stays until it is emptied."`
}

func (l received) goods() game.Goods { return game.Goods{Items: l.Items, Uniques: l.Uniques} }

func (l received) subject() string { return cmp.Or(l.Subject, "(no subject)") }

func (l received) sender() string { return senderOf(l.Kind, l.From) }

func senderOf(kind, name string) string {
	if kind == kindGame {
		return cmp.Or(name, "The game")
	}
	return cmp.Or(name, "A deleted character")
}

// mailbox returns a page of a character's letters, newest first.
func (v *Service) mailbox(ctx context.Context, characterID int64, paging pages.Paging) (pages.List[received], error) {
	letters, err := v.letters(ctx, store.ListLettersParams{
		RecipientID: characterID, Newest: cmp.Or(paging.CursorID(), math.MaxInt64) - 1, Size: paging.Limit(),
	})
	return pages.Cut(letters, paging, func(l received) pages.ID { return l.ID }), err
}

// open returns one of a character's letters, and marks it as read.
func (v *Service) open(ctx context.Context, characterID, id int64) (received, error) {
	letters, err := v.letters(ctx, store.ListLettersParams{RecipientID: characterID, Newest: id, Oldest: id, Size: 1})
	if len(letters) == 0 {
		return received{}, cmp.Or(err, errNoLetter)
	}
	l := letters[0]
	if !l.Read {
		l.Read, err = true, v.queries.MarkRead(ctx, id)
	}
	return l, err
}

func (v *Service) letters(ctx context.Context, which store.ListLettersParams) ([]received, error) {
	rows, err := v.queries.ListLetters(ctx, which)
	if err != nil {
		return nil, fmt.Errorf("list letters: %w", err)
	}
	parcels := make([]game.Holder, len(rows))
	for i, row := range rows {
		parcels[i] = v.parcels.Of(row.ID)
	}
	contents, err := v.server.Contents(ctx, parcels...)
	if err != nil {
		return nil, err
	}
	letters := make([]received, len(rows))
	for i, row := range rows {
		goods := game.Goods{Items: map[string]int64{}, Uniques: []game.Unique{}} // never null in JSON
		add(&goods, contents[i])
		if row.Gift != nil {
			if err := json.Unmarshal(row.Gift, &goods.Items); err != nil {
				return nil, fmt.Errorf("read the items of letter %d: %w", row.ID, err)
			}
		}
		letters[i] = received{
			ID: pages.ID(row.ID), Kind: row.Kind, From: row.SenderName, Subject: row.Subject, Text: row.Text,
			Items: goods.Items, Uniques: goods.Uniques, Price: row.Price, Returnable: row.Returnable,
			Read: row.Read, SentAt: row.SentAt, ExpiresAt: row.ExpiresAt,
		}
	}
	return letters, nil
}

func (v *Service) countUnread(ctx context.Context, characterID int64) (int64, error) {
	return v.queries.CountUnread(ctx, characterID, mostUnread)
}

func describeUnread(count int64) string {
	switch count {
	case 0:
		return "No unread letters."
	case 1:
		return "1 unread letter."
	case mostUnread:
		return fmt.Sprintf("%d or more unread letters.", count)
	}
	return fmt.Sprintf("%d unread letters.", count)
}
