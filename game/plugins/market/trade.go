package market

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/mail"
	"github.com/waystone-mmo/waystone/game/plugins/market/internal/store"
	"github.com/waystone-mmo/waystone/game/ui"
)

var errGone = pages.NotFound("That listing is gone.")

// sender is whom the market's letters are from.
const sender = "Market"

// An offer is one stack or one unique item, and the price for each.
type offer struct {
	Item         string
	Goods        game.Goods
	Count, Price int64
}

// newOffer takes an item as [goods.Pick] does, and says which field is at fault.
func newOffer(item string, count, price int64) (offer, error) {
	picked, err := goods.Pick(item, count)
	switch {
	case err != nil && count != 1 && goods.CheckStack(item, 1) == nil:
		return offer{}, pages.Invalid("count", err.Error())
	case err != nil:
		return offer{}, pages.Invalid("item", err.Error())
	case item == game.Gold:
		return offer{}, pages.Invalid("item", "Gold cannot be sold.")
	}
	if _, err := game.Times(price, count); err != nil {
		return offer{}, pages.Invalid("price", err.Error())
	}
	return offer{item, picked, count, price}, nil
}

// A deal is a listing that has just been made or ended.
type deal struct {
	ID, SellerID int64
	Item         string
	Count, Price int64
	Goods        game.Goods
}

func (d deal) total() int64 { return d.Price * d.Count }

func (d deal) unique() *game.Unique {
	if len(d.Goods.Uniques) == 0 {
		return nil
	}
	return &d.Goods.Uniques[0]
}

// fee rounds up, so that splitting a stack saves nothing. It counts in hundredths of a percent.
func fee(total int64, percent float64) int64 {
	const whole = 100 * 100
	return (total*int64(math.Round(percent*100)) + whole - 1) / whole
}

// list needs no lock for its count, since a character's operations run one at a time.
func (m *market) list(ctx context.Context, tx game.Tx, o offer) (d deal, err error) {
	seller := tx.Character()
	if err := m.mail.CheckGuest(ctx, tx); err != nil {
		return d, err
	}
	if count, err := m.queries.CountListings(ctx, seller.CharacterID); err != nil {
		return d, fmt.Errorf("count a seller's listings: %w", err)
	} else if count >= m.rules.Listings {
		return d, game.Deny("You can have at most %d listings.", m.rules.Listings)
	}

	d = deal{SellerID: seller.CharacterID, Item: o.Item, Count: o.Count, Price: o.Price, Goods: o.Goods}
	var uniqueID int64
	if u := d.unique(); u != nil {
		bag, err := tx.Contents(ctx, tx.Bag())
		if err != nil {
			return d, err
		}
		at := slices.IndexFunc(bag.Uniques, func(held game.Unique) bool { return held.ID == u.ID })
		if at < 0 {
			return d, game.ErrNotEnough
		}
		*u = bag.Uniques[at]
		d.Item, uniqueID = u.Item, u.ID
	}
	d.ID, err = m.queries.InsertListing(ctx, store.InsertListingParams{
		World: seller.World, SellerID: seller.CharacterID, AccountID: seller.AccountID, Item: d.Item, UniqueID: uniqueID,
		Count: d.Count, Price: d.Price, Fee: fee(d.total(), m.rules.SaleFee), Seconds: m.rules.Duration.Seconds(),
	})
	if err != nil {
		return d, fmt.Errorf("store a listing: %w", err)
	}
	if err := tx.Move(ctx, tx.Bag(), m.stalls.Of(d.ID), d.Goods); err != nil {
		return d, err
	}
	due := fee(d.total(), m.rules.ListingFee)
	if err = tx.Move(ctx, tx.Bag(), game.World, goods.Gold(due)); errors.Is(err, game.ErrNotEnough) {
		err = game.Deny("Listing that costs %s gold, which you do not have.", ui.Number(due))
	}
	return d, err
}

// end removes a listing's row, which decides between a sale, a cancellation and an expiry
// that come together. The caller must empty its vault.
func (m *market) end(ctx context.Context, tx game.Tx, id int64) (store.MarketListing, deal, error) {
	row, err := m.queries.EndListing(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return row, deal{}, errGone
	} else if err != nil {
		return row, deal{}, fmt.Errorf("end listing %d: %w", id, err)
	}
	d := deal{ID: id, Item: row.Item, Count: row.Count, Price: row.Price}
	if row.SellerID != nil {
		d.SellerID = *row.SellerID
	}
	d.Goods, err = tx.Contents(ctx, m.stalls.Of(id))
	return row, d, err
}

func (m *market) purchase(ctx context.Context, tx game.Tx, id int64) (deal, error) {
	buyer := tx.Character()
	if err := m.mail.CheckGuest(ctx, tx); err != nil {
		return deal{}, err
	}
	row, d, err := m.end(ctx, tx, id)
	if err != nil {
		return d, err
	}
	switch banned, err := m.queries.IsBanned(ctx, row.AccountID); {
	case err != nil:
		return d, err
	case banned || row.World != buyer.World || d.SellerID == 0:
		return d, errGone
	case d.SellerID == buyer.CharacterID:
		return d, game.Deny("That listing is your own. Cancel it to get it back.")
	}

	err = tx.Move(ctx, tx.Bag(), game.World, goods.Gold(row.Fee))
	if err == nil {
		_, err = m.mail.Deliver(ctx, tx, mail.Letter{
			To: d.SellerID, From: sender, Subject: m.subject("Sold", d), Source: tx.Bag(), Goods: goods.Gold(d.total() - row.Fee),
			Text: fmt.Sprintf("It sold for %s gold, and the fee was %s.", ui.Number(d.total()), ui.Number(row.Fee)),
		})
	}
	if errors.Is(err, game.ErrNotEnough) {
		return d, game.Deny("That costs %s gold, which you do not have.", ui.Number(d.total()))
	} else if err != nil {
		return d, err
	}
	if err := tx.Move(ctx, m.stalls.Of(id), tx.Bag(), d.Goods); err != nil {
		return d, err
	}
	if row.AccountID == buyer.AccountID { // or one player could write any history
		return d, nil
	}
	return d, m.queries.RecordSale(ctx, store.RecordSaleParams{World: row.World, Item: d.Item, Count: d.Count, Gold: d.total(), Price: d.Price})
}

func (m *market) takeBack(ctx context.Context, tx game.Tx, id int64) (deal, error) {
	_, d, err := m.end(ctx, tx, id)
	if err != nil {
		return d, err
	} else if d.SellerID != tx.Character().CharacterID {
		return d, errGone
	}
	return d, tx.Move(ctx, m.stalls.Of(id), tx.Bag(), d.Goods)
}

// sendBack ends a listing, and mails its goods to the seller. why begins the subject.
func (m *market) sendBack(ctx context.Context, tx game.Tx, id int64, why string) (deal, error) {
	_, d, err := m.end(ctx, tx, id)
	if err != nil {
		return d, err
	} else if d.SellerID == 0 {
		return d, tx.Move(ctx, m.stalls.Of(id), game.World, d.Goods)
	}
	_, err = m.mail.Deliver(ctx, tx, mail.Letter{To: d.SellerID, From: sender, Subject: m.subject(why, d), Source: m.stalls.Of(id), Goods: d.Goods})
	return d, err
}

// subject cuts a long name, which must not stop a sale.
func (m *market) subject(what string, d deal) string {
	return fmt.Sprintf("%.*s", mail.MaxSubject, game.CleanText(what+": "+m.catalog.Describe(game.Stack(d.Item, d.Count))))
}

func (m *market) describeListed(d deal) string {
	return fmt.Sprintf("You list %s for %s gold.", m.catalog.Describe(d.Goods), ui.Number(d.total()))
}

func (m *market) describeBought(d deal) string {
	return fmt.Sprintf("You buy %s for %s gold.", m.catalog.Describe(d.Goods), ui.Number(d.total()))
}

func (m *market) describeCancelled(d deal) string {
	return fmt.Sprintf("You take back %s.", m.catalog.Describe(d.Goods))
}
