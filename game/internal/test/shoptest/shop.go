// Package shoptest is a small market for tests, written as a studio would: one table,
// two kinds of vault, and each operation once.
package shoptest

import (
	"context"
	"errors"
	"testing/fstest"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
)

// ErrGone means that a listing has been bought or has ended.
const ErrGone game.Denial = "That listing is gone."

// An Offer is goods for sale.
type Offer struct {
	Goods game.Goods
	Price int64
}

// A Shop is the plugin's parts in one process.
type Shop struct {
	Server game.Server
	// Listings holds what is for sale, by listing. Tills holds what waits for a character.
	Listings, Tills game.Vault

	// List returns the listing's id, which Buy and Cancel take. Collect empties the till.
	List        game.Operation[Offer, int64]
	Buy, Cancel game.Operation[int64, game.Goods]
	Collect     game.Operation[struct{}, game.Goods]
}

const schema = `CREATE TABLE shop_listings (
	id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, seller_id bigint NOT NULL REFERENCES characters, price bigint NOT NULL)`

// Plugin returns the plugin, whose Setup fills s in.
func (s *Shop) Plugin() game.Plugin {
	return game.Plugin{ID: "shop", Migrations: fstest.MapFS{"1.sql": {Data: []byte(schema)}}, Setup: func(setup game.Setup) error {
		s.Server, s.Listings, s.Tills = setup.Server(), game.NewVault(setup, "listing"), game.NewVault(setup, "till")
		s.List = game.NewOperation(setup, "list", s.list)
		s.Buy = game.NewOperation(setup, "buy", s.buy)
		s.Cancel = game.NewOperation(setup, "cancel", func(ctx context.Context, tx game.Tx, id int64) (game.Goods, error) {
			if _, _, err := s.end(ctx, tx, id); err != nil {
				return game.Goods{}, err
			}
			return moveAll(ctx, tx, s.Listings.Of(id), tx.Bag())
		})
		s.Collect = game.NewOperation(setup, "collect", func(ctx context.Context, tx game.Tx, _ struct{}) (game.Goods, error) {
			return moveAll(ctx, tx, s.Tills.Of(tx.Character().CharacterID), tx.Bag())
		})
		setup.OnCharacterDeleted(s.characterDeleted)
		setup.OnExport(func(ctx context.Context, accountID int64) (any, error) {
			rows, _ := s.Server.SQL().Query(ctx, "SELECT price FROM shop_listings JOIN characters c ON c.id = seller_id WHERE account_id = $1", accountID)
			return pgx.CollectRows(rows, pgx.RowTo[int64])
		})
		return nil
	}}
}

func (s *Shop) list(ctx context.Context, tx game.Tx, offer Offer) (id int64, err error) {
	// Through Server.SQL, as sqlc's code would go.
	err = s.Server.SQL().QueryRow(ctx, "INSERT INTO shop_listings (seller_id, price) VALUES ($1, $2) RETURNING id", tx.Character().CharacterID, offer.Price).Scan(&id)
	if err != nil {
		return 0, err
	}
	return id, tx.Move(ctx, tx.Bag(), s.Listings.Of(id), offer.Goods)
}

func (s *Shop) buy(ctx context.Context, tx game.Tx, id int64) (game.Goods, error) {
	seller, price, err := s.end(ctx, tx, id)
	if err == nil {
		err = tx.Move(ctx, tx.Bag(), s.Tills.Of(seller), game.Stack(game.Gold, price))
	}
	if err != nil {
		return game.Goods{}, err
	}
	return moveAll(ctx, tx, s.Listings.Of(id), tx.Bag())
}

// Expire ends a listing, and leaves its goods in the seller's till.
func (s *Shop) Expire(ctx context.Context, key string, id int64) (game.Goods, error) {
	return game.Transact(ctx, s.Server, "expire", key, func(ctx context.Context, tx game.Tx) (game.Goods, error) { return s.expire(ctx, tx, id) })
}

func (s *Shop) expire(ctx context.Context, tx game.Tx, id int64) (game.Goods, error) {
	seller, _, err := s.end(ctx, tx, id)
	if err != nil {
		return game.Goods{}, err
	}
	return moveAll(ctx, tx, s.Listings.Of(id), s.Tills.Of(seller))
}

func (s *Shop) end(ctx context.Context, tx game.Tx, id int64) (seller, price int64, err error) {
	err = tx.QueryRow(ctx, "DELETE FROM shop_listings WHERE id = $1 RETURNING seller_id, price", id).Scan(&seller, &price)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrGone
	}
	return seller, price, err
}

func (s *Shop) characterDeleted(ctx context.Context, tx game.Tx, permanent bool) error {
	seller := tx.Character().CharacterID
	rows, _ := tx.Query(ctx, "SELECT id FROM shop_listings WHERE seller_id = $1", seller)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	for i := 0; err == nil && i < len(ids); i++ {
		_, err = s.expire(ctx, tx, ids[i])
	}
	if err == nil && permanent {
		_, err = moveAll(ctx, tx, s.Tills.Of(seller), game.World)
	}
	return err
}

func moveAll(ctx context.Context, tx game.Tx, from, to game.Holder) (game.Goods, error) {
	goods, err := tx.Contents(ctx, from)
	if err != nil {
		return goods, err
	}
	return goods, tx.Move(ctx, from, to, goods)
}
