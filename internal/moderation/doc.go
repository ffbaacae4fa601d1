// Package moderation is what staff do to a running game, and the record of it:
// sanctions, notes, site settings, and the chat and audit logs.
//
// Each action checks the actor's role, and writes its change, its server
// command and its audit entry in one transaction.
package moderation
