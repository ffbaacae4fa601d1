package operation

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Plugin is what a transaction needs to know of the code that it runs.
type Plugin struct {
	Items Items
	// Protect runs the plugin's code, and turns a panic into an error.
	Protect func(func() error) error
}

// A tx is the game.Tx.
type tx struct {
	backend.Seal
	postgres.DB
	plugin    Plugin
	book      *ledger.Book
	character game.Identity
	// ownsBag is set if this process may write the character.
	ownsBag bool

	bagMoves    []ledger.Move
	afterCommit []func()
}

// run calls the plugin's body, and closes the book.
func (t *tx) run(ctx context.Context, body func(context.Context) error) error {
	if err := t.plugin.Protect(func() error { return body(postgres.WithDB(ctx, t)) }); err != nil {
		return err
	}
	return t.book.Close(ctx)
}

// Begin refuses a savepoint, whose rollback would undo moves and locks behind the book's back.
func (t *tx) Begin(context.Context) (pgx.Tx, error) {
	return nil, errors.New("this is inside a game.Tx already: use that, and begin no other transaction")
}

func (t *tx) Character() game.Identity { return t.character }

func (t *tx) Bag() game.Holder { return game.Bag(t.character.CharacterID) }

func (t *tx) AfterCommit(fn func()) {
	t.afterCommit = append(t.afterCommit, func() {
		_ = t.plugin.Protect(func() error { // a panic has been counted, and changes nothing
			fn()
			return nil
		})
	})
}

func (t *tx) LockCharacter(ctx context.Context, id int64) (game.Identity, error) {
	row, err := store.New(t).KeepCharacter(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return game.Identity{}, game.ErrNoCharacter
	} else if err != nil {
		return game.Identity{}, fmt.Errorf("lock character %d: %w", id, err)
	}
	return game.Identity{CharacterID: id, AccountID: row.AccountID, Name: row.Name, World: row.World}, nil
}

func (t *tx) holder(h game.Holder) (ledger.Holder, error) {
	name, err := Holder(h)
	if h == t.Bag() && !t.ownsBag || name.CharacterID != 0 && h != t.Bag() {
		return name, errors.New("only an operation that is run for a character can use its bag: put the goods in a vault")
	}
	return name, err
}

func (t *tx) Contents(ctx context.Context, h game.Holder) (game.Goods, error) {
	name, err := t.holder(h)
	if err != nil {
		return game.Goods{}, err
	}
	goods, err := t.book.Goods(ctx, name)
	return Goods(goods), err
}

func (t *tx) Move(ctx context.Context, from, to game.Holder, goods game.Goods) error {
	giver, giverErr := t.holder(from)
	taker, takerErr := t.holder(to)
	if err := errors.Join(giverErr, takerErr); err != nil || goods.Empty() {
		return err
	}
	moved := ledger.Goods{Items: goods.Items}
	for _, u := range goods.Uniques {
		held, err := t.book.Goods(ctx, giver)
		if err != nil {
			return err
		}
		at, found := held.Find(u.ID)
		if !found || u.Item != "" && u.Item != held.Uniques[at].Item {
			return game.ErrNotEnough
		}
		moved.Uniques = append(moved.Uniques, held.Uniques[at])
	}
	_, err := t.post(ctx, moved.Moves(giver, taker)...)
	return err
}

func (t *tx) MakeUnique(ctx context.Context, to game.Holder, item string, properties map[string]any) (game.Unique, error) {
	taker, err := t.holder(to)
	if err != nil {
		return game.Unique{}, err
	}
	made, err := t.post(ctx, ledger.MoveOf(ledger.Holder{}, taker, item, 1, &ledger.Unique{Item: item, Properties: properties}))
	if err != nil {
		return game.Unique{}, err
	}
	return game.Unique(*made[0].Unique), nil
}

func (t *tx) post(ctx context.Context, moves ...ledger.Move) ([]ledger.Move, error) {
	for _, move := range moves {
		if err := t.plugin.Items.Check(move); err != nil {
			return nil, err
		}
	}
	ofBag := moves[0].From != ledger.World || moves[0].To != ledger.World // they all have the same sides
	if ofBag && len(t.bagMoves)+len(moves) > ledger.MaxMoves {
		return nil, game.Deny("At most %d kinds of item can be moved at once.", ledger.MaxMoves)
	}
	moves, err := t.book.Post(ctx, moves...)
	if ofBag {
		t.bagMoves = append(t.bagMoves, moves...)
	}
	return moves, Denial(err)
}
