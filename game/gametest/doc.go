// Package gametest runs plugins in the real engine, with fake players and a clock
// that the test steps by hand. It needs no network, and has a database only if
// [Config.Database] asks for one.
//
//	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{chat.Plugin(), myplugin.Plugin()}})
//	alice := w.Join(gametest.Character{Name: "Alice"})
//	alice.Say("local", "/roll")
//	w.Advance(time.Second)
//	if told := alice.Told(); len(told) != 1 { ... }
//
// The test's goroutine owns every zone, so it may use any [game.Zone] or
// [game.Player] directly. A plugin that panics fails the test.
package gametest
