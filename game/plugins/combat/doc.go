// Package combat is the stock plugin for fighting: damage, healing and death, monsters,
// and the basic attack.
//
// Players and monsters are fighters. Other plugins hurt, heal and spawn them through the
// [Service], and change the rules with hooks on [Hostility], [Hit], [Heal] and [Reward].
// A fighter dies when its health reaches 0, whoever set it.
package combat
