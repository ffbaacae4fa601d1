// Package game is the API that plugins are written against. The stock game,
// from chat to combat, uses nothing else.
//
// A [Plugin] registers what it needs with a [Setup]: hooks for events ([On],
// [Before]), RPC handlers, commands, systems that run every tick, saved state
// and kinds of content. The world is made of [Zone]s, which hold [Entity]s,
// some of which are [Player]s. Entities carry components of any Go type ([Set],
// [Get], [All]), and those that clients are sent ([Component]).
//
// # Goroutines
//
// One goroutine owns each zone and runs every handler for it, so a handler needs
// no lock for anything in its zone, and must never wait: give slow work to
// [Go]. Zones run in parallel, so a plugin's own variables are shared between
// them. Keep what belongs to one zone in [Local], and what belongs to an entity
// in a component.
//
// A handler that panics is abandoned, counted and named on the dashboard, and
// the zone goes on.
//
// # Compatibility
//
// Only Waystone implements [Setup], [Server], [Zone], [Entity], [Player],
// [Connection] and [Content]. Later releases may add methods to them, and fields
// to the structs. Package gametest provides real ones for tests.
package game
