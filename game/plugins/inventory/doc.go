// Package inventory is the stock plugin for items: the bag and its stacks,
// equipment, consumables, and loot on the ground.
//
// What a player owns is their holdings, which only a [game.Transfer] changes.
// The bag is an arrangement of those and is fitted to them after each change, so
// no mistake in it can make or lose an item. The plugin refuses any transfer,
// whoever asks for it, that would not fit.
//
// A [game.Unique] takes a slot of its own, and goes by its [Key].
package inventory
