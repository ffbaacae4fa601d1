// Package party is the stock party plugin: a few players with a leader and a chat
// channel, who see each other's health, share what they earn, and enter private
// instances together.
//
// A party is rows in the database, so it is the same on every node. Each member's zone
// keeps a copy, which other plugins read through [Service] without waiting.
package party
