package game_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game"
)

func TestAnOperationsActionKnowsItsResult(t *testing.T) {
	type Raise struct{ To int64 }
	var op game.Operation[int64, int64]
	var emitted []int64
	m := newMarket(t, func(s game.Setup) {
		op = game.NewOperation(s, "raise", func(ctx context.Context, tx game.Tx, by int64) (sum int64, _ error) {
			if _, err := tx.Exec(ctx, "INSERT INTO shop_listings (seller_id, price) VALUES (1, $1)", by); err != nil {
				return 0, err
			}
			err := tx.QueryRow(ctx, "SELECT sum(price) FROM shop_listings").Scan(&sum)
			return sum, err
		})
		op.Action(func(_ game.Player, _, sum int64) any { return &Raise{sum} })
		game.On(s, func(_ game.Zone, r *Raise) { emitted = append(emitted, r.To) })
		game.Before(s, func(_ game.Zone, r *Raise) error {
			if r.To > 10 {
				return game.ErrTooMuch
			}
			return nil
		})
	})
	m.bob.Leave()
	for _, call := range []struct {
		character int64
		key       string
		by        int64
		want      error
	}{{ann, "a", 6, nil}, {ann, "a", 6, nil}, {ann, "b", 6, game.ErrTooMuch}, {bob, "c", 6, game.ErrTooMuch}, {bob, "c", 4, nil}} {
		if _, err := run(m, op, call.character, call.key, call.by); !errors.Is(err, call.want) {
			t.Errorf("%+v gives %v", call, err)
		}
	}
	if !slices.Equal(emitted, []int64{6, 10}) {
		t.Errorf("emitted %v", emitted)
	}
}
