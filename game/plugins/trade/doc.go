// Package trade is the stock plugin for trade between two players.
//
// A trade opens when each has invited the other. Any change to an offer starts
// a new revision and clears both acceptances, and an acceptance names the
// revision that it is for, so nobody agrees to an offer that they have not seen.
// The exchange is one [game.Transfer], so it is whole or absent.
package trade
