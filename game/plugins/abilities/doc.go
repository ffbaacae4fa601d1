// Package abilities is the stock plugin for spells and skills, which players and monsters
// use alike.
//
// An ability is content in three parts: what it takes (cost, cooldown, cast time), how it is
// aimed, and what it does to those whom it reaches. For anything else, hook [Landed].
package abilities
