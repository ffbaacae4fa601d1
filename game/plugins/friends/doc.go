// Package friends is the stock friends plugin: requests, a list that shows who is online
// and where, blocking, and appearing offline.
//
// Friendship is mutual, and between characters. Blocking is the account's ignore list, and
// appearing offline is [game.Directory.SetAppearsOffline], so every plugin honours both.
package friends
