// Package report lets players report each other, with "/report NAME TEXT" or the RPC group
// Report, and lets moderators go invisible and follow a player. The server itself records,
// stores and queues the reports: see [game.Zone.Report].
package report
