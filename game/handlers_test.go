package game_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

const apology = "Something went wrong on the server, and it has been logged."

type knock struct{ Times int }

func TestHooksRunInPluginOrderAndCanCancel(t *testing.T) {
	var log []string
	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{
		plugin("last", func(s game.Setup) {
			game.On(s, func(_ game.Zone, k *knock) { log = append(log, fmt.Sprint("last ", k.Times)) })
			game.Before(s, func(_ game.Zone, k *knock) error {
				if k.Times > 2 {
					return game.Deny("%d is too many.", k.Times)
				}
				return nil
			})
		}, "first", "any"),
		plugin("first", func(s game.Setup) {
			game.On(s, func(game.Zone, *knock) { log = append(log, "first") })
			game.Before(s, func(_ game.Zone, k *knock) error {
				k.Times *= 2
				return nil
			})
		}),
		plugin("any", func(s game.Setup) {
			s.OnAny(func(_ game.Zone, event any) { log = append(log, fmt.Sprintf("any %T", event)) })
		}),
	}})
	z, action := w.Zone(""), &knock{1}
	equal(t, z.Allow(action), nil)
	z.Emit(action)
	equal(t, log, []string{"any *game.ZoneOpened", "first", "any *game_test.knock", "last 2"})
	equal[error](t, z.Allow(&knock{2}), game.Denial("4 is too many."))
}

func TestPanicsAreIsolatedAndNamed(t *testing.T) {
	ticks, joins := 0, 0
	w := gametest.New(t, gametest.Config{AllowPanics: true, Plugins: []game.Plugin{
		plugin("bad", func(s game.Setup) {
			s.System("think", func(game.Zone) { panic("1") })
			s.Handle(dice, "roll", func(game.Player, []any) error { panic("2") })
			game.Before(s, func(game.Zone, *knock) error { panic("3") })
			game.On(s, func(z game.Zone, e *game.Joined) {
				z.After(0, func() { panic("4") })
				game.Go(z, func(context.Context) (int, error) { panic("5") }, func(_ int, err error) { e.Player.TellError(err) })
				z.Emit(&game.ZoneSaving{})
			})
			game.On(s, func(z game.Zone, e *game.ZoneSaving) { z.Emit(e) })
		}),
		plugin("good", func(s game.Setup) {
			s.System("count", func(game.Zone) { ticks++ })
			game.On(s, func(game.Zone, *game.Joined) { joins++ })
		}),
	}})
	alice := w.Join(gametest.Character{Name: "Alice"})
	w.Settle()
	alice.Call(dice, "roll", 6)
	if w.Zone("").Allow(&knock{}) == nil {
		t.Error("an action went ahead though its hook panicked")
	}
	w.Step()

	equal(t, []int{ticks, joins}, []int{1, 1})
	equal(t, alice.Told(), []string{apology, apology})
	panics := w.Panics()
	equal(t, len(panics), 6)
	failsWith(t, errors.New(fmt.Sprint(panics[:2])), "does a hook cause its own event?")
	failsWith(t, errors.New(fmt.Sprint(panics[:2])), "plugin bad, slow work: 5")
	equal(t, panics[2:], []string{
		"plugin bad, RPC Dice.roll: 2", "plugin bad, hook before game_test.knock: 3", "plugin bad, timer: 4", "plugin bad, system think: 1",
	})
}

func TestRPCs(t *testing.T) {
	w := gametest.New(t, gametest.Config{AllowPanics: true, Plugins: []game.Plugin{plugin("dice", func(s game.Setup) {
		s.Handle(dice, "roll", func(p game.Player, args []any) error {
			switch sides := args[0].(int64); sides {
			case 0:
				return fmt.Errorf("wrapped: %w", game.Deny("A die needs sides."))
			case 1:
				return errors.New("a secret")
			case 2:
				p.Call(dice, "rolled", "two")
			default:
				p.Call(dice, "rolled", sides)
			}
			return nil
		})
	})}})
	alice := w.Join(gametest.Character{Name: "Alice"})
	for sides := range 4 {
		alice.Call(dice, "roll", sides)
	}
	equal(t, alice.Told(), []string{"A die needs sides.", apology, apology})
	equal(t, alice.Calls(dice), []gametest.Call{{Group: dice, Method: "rolled", Args: []any{int64(3)}}})
	equal(t, w.Panics(), []string{"plugin dice, RPC Dice.roll: Dice.rolled: argument result is the string two, which is no valid int"})
}

func TestDisconnectClosesAdmissionAtOnceAndCanBeAwaited(t *testing.T) {
	rolls, left := 0, false
	w := world(t, func(s game.Setup) {
		game.On(s, func(game.Zone, *game.Left) { left = true })
		s.Handle(dice, "roll", func(p game.Player, _ []any) error {
			rolls++
			p.Connection().Disconnect("No dice.")
			return nil
		})
	})
	alice := w.Join(gametest.Character{Name: "Alice"})
	alice.Call(dice, "roll", 6)
	alice.Call(dice, "roll", 6)
	equal(t, []any{rolls, left, alice.Player().Connection().Open()}, []any{1, false, false})

	done := alice.Player().Connection().Done()
	w.Await(func() { <-done })
	reason, _ := alice.Disconnected()
	equal(t, []any{left, alice.Online(), reason}, []any{true, false, "No dice."})
}

func TestCommandsNeedTheirRole(t *testing.T) {
	w := world(t, func(s game.Setup) {
		s.Command(game.Command{Name: "smite", Role: game.RoleModerator, Run: func(p game.Player, args string) error {
			p.Tell("Smote " + args)
			return nil
		}})
		server := s.Server()
		s.Console(game.ConsoleCommand{Name: "count", Help: "Count players.", Role: game.RoleAdmin, Run: func(ctx context.Context, _ string) (string, error) {
			n := 0
			err := server.EachZone(ctx, func(z game.Zone) { n += len(z.Players()) })
			return fmt.Sprint(n), err
		}})
	})
	viewer := w.Join(gametest.Character{Name: "Vera", Role: game.RoleViewer})
	admin := w.Join(gametest.Character{Name: "Ada", Role: game.RoleAdmin, Zone: "cave"})
	failsWith(t, viewer.Player().Run("smite Ada"), "There is no command /smite.")
	equal(t, []int{len(viewer.Player().Commands()), len(admin.Player().Commands())}, []int{0, 1})
	equal(t, admin.Player().Run("/Smite  Vera "), nil)
	equal(t, admin.Told(), []string{"Smote Vera"})

	_, err := w.Console(game.RoleModerator, "count")
	failsWith(t, err, "needs the role admin")
	output, err := w.Console(game.RoleAdmin, "count")
	equal(t, []any{output, err}, []any{"2", nil})
	output, _ = w.Console(game.RoleAdmin, "help")
	equal(t, output, "help: List the commands.\ncount: Count players.")
}

func TestAZoneHasCommandsOfItsOwn(t *testing.T) {
	w := world(t, nil)
	here, there := w.Join(gametest.Character{Name: "Here"}).Player(), w.Join(gametest.Character{Name: "There", Zone: "cave"}).Player()
	remove, err := here.Zone().Command(game.Command{Name: "dig", Run: func(game.Player, string) error { return nil }})
	equal(t, errors.Join(err, here.Run("dig")), nil)
	failsWith(t, there.Run("dig"), "no command")
	remove()
	failsWith(t, here.Run("dig"), "no command")
}

func TestCase25TimersCrossTheClocksEdges(t *testing.T) {
	for _, edge := range []time.Duration{time.Second, 1 << 31 * time.Millisecond, 1 << 32 * time.Millisecond} {
		start := edge - 100*time.Millisecond
		w := gametest.New(t, gametest.Config{Clock: start})
		z := w.Zone("")
		var log []string
		note := func(name string) func() { return func() { log = append(log, fmt.Sprint(name, " ", z.Now()-start)) } }
		stop := z.Every(125*time.Millisecond, note("every"))
		z.After(0, note("soon"))
		z.After(200*time.Millisecond, note("first"))
		z.After(200*time.Millisecond, note("second"))
		z.After(time.Millisecond, note("stopped"))()
		z.After(math.MaxInt64, note("never"))
		z.After(300*time.Millisecond, stop)
		w.Advance(time.Second)
		equal(t, log, []string{"soon 50ms", "every 150ms", "first 200ms", "second 200ms", "every 250ms"})
	}
}

func TestSlowWorkRunsOffTheTickAndIsBounded(t *testing.T) {
	w := world(t, nil)
	release := make(chan struct{})
	results := map[string]int{}
	for range 1025 {
		game.Go(w.Zone(""), func(context.Context) (string, error) {
			<-release
			return "done", nil
		}, func(result string, err error) { results[fmt.Sprint(result, err)]++ })
	}
	w.Step()
	equal(t, results, map[string]int{game.ErrBusy.Error(): 1})
	close(release)
	w.Settle()
	equal(t, results["done<nil>"], 1024)

	// Closing the zone ends this, or Restart would never return.
	game.Go(w.Zone(""), func(ctx context.Context) (int, error) {
		<-ctx.Done()
		return 0, nil
	}, func(int, error) { t.Error("a result reached a closed zone") })
	w.Restart()
}
