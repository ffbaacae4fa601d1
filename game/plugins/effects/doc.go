// Package effects is the stock plugin for what stays on a player or a monster for a time:
// a poison, a slow, a stun, a shield or a buff.
//
// A fighter has each effect at most once, with a count of stacks. A player's effects are
// saved, and their time stands still while the player is offline. Death ends them all.
package effects
