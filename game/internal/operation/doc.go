// Package operation runs plugins' transactions: their SQL and their moves together,
// once for each key.
//
// No transaction waits for a zone's tick. One that moves things into or out of a bag is
// first rolled back, so that the zone can show the moves to its hooks, and commits when it
// is run again and makes the same moves.
//
// Locks are taken in this order: the character, the request, the key, and then rows and
// vaults as the plugin comes to them. Only the last can deadlock, which is soon given up
// and tried again.
package operation
