// Package attributes is the stock plugin for the numbers of characters and monsters:
// attributes such as strength, resources such as health and mana, classes, and levels.
//
// The content declares them, and each entity's [Sheet] has their values:
//
//	(base + per_level × (level − 1) + from + own points + every add) × every scale
//
// A value is computed when something that it depends on changes, so reading one costs
// an index, and a sheet that stays as it is costs the tick nothing.
//
// A player's health, level and experience are their [game.Stats]. Either may be set,
// and the other follows at once.
package attributes
