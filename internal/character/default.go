package character

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A made-up name is one of each, and a number.
var (
	nameStarts = []string{
		"Amber", "Bold", "Brave", "Bright", "Calm", "Clever", "Eager", "Gentle", "Happy", "Keen",
		"Lucky", "Merry", "Misty", "Nimble", "Noble", "Quick", "Quiet", "Rusty", "Sunny", "Swift",
	}
	nameEnds = []string{
		"Badger", "Bear", "Crane", "Deer", "Falcon", "Finch", "Fox", "Hare", "Heron", "Lark",
		"Lynx", "Moose", "Newt", "Otter", "Owl", "Raven", "Robin", "Seal", "Wolf", "Wren",
	}
)

// Ensure returns an account's oldest character in a world, or in any if world is empty. If
// there is none it makes one, with a made-up name and look, which its player can change.
func Ensure(ctx context.Context, db DB, game *gameinfo.Catalog, accountID int64, world string) (c Character, err error) {
	err = pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		// Two calls at once make one character.
		if _, err := lockAndCount(ctx, store.New(tx), accountID); err != nil {
			return err
		}
		own, err := List(ctx, tx, accountID, Filter{Limit: MaxTotal})
		if err != nil {
			return err
		}
		for _, c = range own {
			if world == "" || c.World == world {
				return nil
			}
		}
		// The number grows until the name is free.
		for below := 100; below <= 1e9; below *= 10 {
			name := fmt.Sprint(nameStarts[rand.N(len(nameStarts))], nameEnds[rand.N(len(nameEnds))], rand.N(below))
			c, err = Create(ctx, tx, New{AccountID: accountID, Name: name, World: world, Look: rand.Int32(), Game: game})
			if !errors.Is(err, ErrTaken) && !errors.Is(err, errRetiredName) {
				break
			}
		}
		return err
	})
	return c, err
}
