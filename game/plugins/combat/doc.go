// Package combat is the stock plugin for fighting: monsters, melee, health,
// death, experience and levels.
//
// Players fight monsters and not each other. Level and health follow a player's
// [game.Stats] whoever changes them, so a quest gives experience, and a trap
// kills, with [game.Player.SetStats] alone.
package combat
