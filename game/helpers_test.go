package game_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

// plugin returns a plugin whose Setup cannot fail.
func plugin(id string, setup func(game.Setup), requires ...string) game.Plugin {
	return game.Plugin{ID: id, Version: "1", Requires: requires, Setup: func(s game.Setup) error {
		if setup != nil {
			setup(s)
		}
		return nil
	}}
}

// world returns a world with one plugin.
func world(t *testing.T, setup func(game.Setup)) *gametest.World {
	t.Helper()
	return gametest.New(t, gametest.Config{Plugins: []game.Plugin{plugin("test", setup)}})
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(0, 1e-3), cmpopts.EquateErrors()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func spawn(t *testing.T, z game.Zone, name string, at game.Vec3) game.Entity {
	t.Helper()
	e, err := z.Spawn(game.Spawn{Name: name, Position: at})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

var dice = &game.Group{Name: "Dice", Methods: []game.Method{
	{Name: "roll", FromClient: true, Args: []game.Arg{{Name: "sides", Type: game.TypeInt}}},
	{Name: "rolled", Args: []game.Arg{{Name: "result", Type: game.TypeInt}}},
}}
