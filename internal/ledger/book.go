package ledger

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

// A Book writes one transfer, move by move, within one transaction at PostgreSQL's
// default isolation level. It locks each vault as it comes to it. Locking a character's
// row first is up to the caller. It must end in [Book.Close].
type Book struct {
	tx          pgx.Tx
	key, reason string
	transferID  int64 // 0 until something is written
	held        map[Holder]Goods
}

// NewBook returns a book for the transfer with this key.
func NewBook(tx pgx.Tx, key, reason string) *Book {
	return &Book{tx: tx, key: key, reason: reason, held: map[Holder]Goods{}}
}

// Goods returns what h holds, which only the book can change until the transaction
// ends. The book never changes the result.
func (b *Book) Goods(ctx context.Context, h Holder) (Goods, error) {
	err := b.load(ctx, h)
	return b.held[h], err
}

func (b *Book) load(ctx context.Context, holders ...Holder) error {
	missing := slices.DeleteFunc(slices.Clone(holders), func(h Holder) bool {
		_, loaded := b.held[h]
		return loaded || h == Holder{}
	})
	if len(missing) == 0 {
		return nil
	}
	var vaults []string
	for _, h := range missing {
		if h.Vault != "" {
			vaults = append(vaults, h.Vault)
		}
	}
	slices.Sort(vaults) // so that two opposite moves cannot deadlock
	for _, name := range slices.Compact(vaults) {
		if err := store.New(b.tx).LockVault(ctx, name); err != nil {
			return fmt.Errorf("lock the vault %s: %w", name, err)
		}
	}
	held, err := Read(ctx, b.tx, missing...)
	maps.Copy(b.held, held)
	return err
}

// Post makes all of the moves or, if it is [Refused], none. It returns them with their
// unique items as those are stored.
func (b *Book) Post(ctx context.Context, moves ...Move) ([]Move, error) {
	q := store.New(b.tx)
	moves, err := prepare(moves, func() (int64, error) { return q.NextUniqueID(ctx) })
	if err != nil {
		return nil, err
	}
	var holders []Holder
	for _, move := range moves {
		holders = append(holders, move.giver(), move.taker())
	}
	if err := b.load(ctx, holders...); err != nil {
		return nil, err
	}
	record, err := post(moves, b.held)
	if err != nil {
		return nil, err
	}
	for _, move := range moves {
		if u := move.Unique; move.makesUnique() {
			properties, _ := json.Marshal(u.Properties) // they have been checked
			if err := q.InsertUnique(ctx, store.InsertUniqueParams{ID: u.ID, Item: u.Item, Properties: properties}); err != nil {
				return nil, fmt.Errorf("make a unique %s: %w", u.Item, err)
			}
		}
	}
	record.Key, record.Reason, record.TransferID = b.key, b.reason, b.transferID
	if b.transferID, err = q.RecordEntries(ctx, record); err != nil {
		return nil, fmt.Errorf("record transfer %s: %w", b.key, err)
	}
	return moves, nil
}

// Close drops the rows of the vaults that are left empty.
func (b *Book) Close(ctx context.Context) error {
	var empty []string
	for h, goods := range b.held {
		if h.Vault != "" && goods.empty() {
			empty = append(empty, h.Vault)
		}
	}
	if len(empty) == 0 {
		return nil
	}
	if err := store.New(b.tx).ForgetVaults(ctx, empty); err != nil {
		return fmt.Errorf("forget empty vaults: %w", err)
	}
	return nil
}
