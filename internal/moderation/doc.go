// Package moderation reads and keeps the records of what staff and players do:
// sanctions, notes, reports with their clips, site settings, and the chat and audit logs. The actions that
// staff take are in web/admin/action.
package moderation
