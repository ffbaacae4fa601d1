// Package zone is the engine behind package game: it loads plugins and simulates
// zones. The game server and the test kit both drive it. It has no socket or
// database, and a zone's time passes only by [Zone.Step].
//
// One goroutine owns a [Zone] and everything in it. Unless its comment says
// otherwise, only that goroutine may call a method of a Zone or a [Player];
// everyone else uses [Zone.Post].
package zone
