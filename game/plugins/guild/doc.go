// Package guild is the stock plugin for guilds: ranks with rights, invitations, a message
// of the day, a chat channel, the name on members' name plates, and a bank with daily
// limits and a log. Players use it by chat command, by the Guild RPC group, on the portal
// and by the JSON API, and staff in the admin panel.
//
// The database is the only truth. Each action is one transaction that locks the guild's
// row before it checks anything, whichever node or web process it comes from. A zone keeps
// only each player's own membership, and reads that again when a message says to.
package guild
