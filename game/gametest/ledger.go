package gametest

import (
	"context"
	"crypto/rand"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

// setUpReason is what the database's ledger says of what a [Character] starts with.
const setUpReason = "gametest"

// An Entry is one move in the ledger.
type Entry struct {
	Reason string
	// From and To are the names of characters or of vaults, or empty for the world.
	From, To string
	Item     string
	Count    int64
}

// Ledger returns every move that has been committed.
func (w *World) Ledger() []Entry {
	w.t.Helper()
	if w.pool == nil {
		return slices.Clone(w.ledger)
	}
	rows, err := ledger.History(context.Background(), w.pool, ledger.Filter{PageSize: math.MaxInt32})
	w.must(err)
	var entries []Entry
	for _, e := range slices.Backward(rows) {
		own, other := w.nameOf(e.CharacterID, e.Vault), w.nameOf(e.OtherID, e.OtherVault)
		switch {
		case e.Reason == setUpReason:
		case e.Change < 0:
			entries = append(entries, Entry{e.Reason, own, other, e.Item, -e.Change})
		case other == "":
			entries = append(entries, Entry{e.Reason, other, own, e.Item, e.Change})
		}
	}
	return entries
}

func (w *World) nameOf(characterID int64, vault string) string {
	if c := w.withID(characterID); c != nil {
		return c.stored.Name
	}
	return vault
}

// Contents returns what a vault or a character's bag holds.
func (w *World) Contents(holder game.Holder) game.Goods {
	w.t.Helper()
	if w.pool != nil {
		contents, err := operation.Contents(context.Background(), w.pool, []game.Holder{holder})
		w.must(err)
		return contents[0]
	}
	name, err := operation.Holder(holder)
	w.must(err)
	return operation.Goods(w.memory.Goods(name))
}

// FailTransfers makes transfers, and operations for a character, fail with err, such as
// [game.ErrUnavailable], until it is called with nil.
func (w *World) FailTransfers(err error) { w.transferErr = err }

func (h host) Transfer(t ledger.Transfer, done func(ledger.Receipt, error)) {
	if h.transferErr != nil {
		done(ledger.Receipt{}, h.transferErr)
		return
	}
	receipt, err := h.commit(t)
	for _, move := range receipt.Moves {
		h.ledger = append(h.ledger, Entry{t.Reason, h.nameOf(move.From, move.FromVault), h.nameOf(move.To, move.ToVault), move.Item, move.Count})
	}
	done(receipt, operation.Denial(err))
}

// commit makes the step wait for the database, so that tests run the same way each time.
func (w *World) commit(t ledger.Transfer) (receipt ledger.Receipt, err error) {
	if w.pool == nil {
		return w.memory.Apply(t)
	}
	ctx := context.Background()
	err = pgx.BeginFunc(ctx, w.pool, func(tx pgx.Tx) (err error) {
		receipt, err = ledger.Apply(ctx, tx, t)
		return err
	})
	return receipt, err
}

// fillBag gives a new character what it starts with.
func (c *Client) fillBag() {
	id, goods := c.stored.ID, ledger.Goods{Items: map[string]int64{}}
	for item, count := range c.character.Holdings {
		if count != 0 {
			goods.Items[item] = count
		}
	}
	for _, u := range c.character.Uniques {
		goods.Uniques = append(goods.Uniques, ledger.Unique(u))
	}
	for moves := range slices.Chunk(goods.Moves(ledger.Holder{}, ledger.Holder{CharacterID: id}), ledger.MaxMoves) {
		receipt, err := c.world.commit(ledger.Transfer{
			Key: rand.Text(), Reason: setUpReason, Parties: []ledger.Party{{CharacterID: id, Fence: fence}}, Moves: moves,
		})
		c.world.must(err)
		c.stored.Holdings, c.stored.Uniques = receipt.Bags[id].Items, receipt.Bags[id].Uniques
	}
}

// checkLedger fails the test as "waystone ledger check" would.
func (w *World) checkLedger() {
	if differences, err := ledger.Check(context.Background(), w.pool); err != nil || len(differences) > 0 {
		w.t.Errorf("the ledger does not balance: %q (%v)", differences, err)
	}
}
