// Package admin holds the pages of the admin panel. A page leaves out what the
// reader's role may not use, but it is the routes that enforce roles.
//
// It is not part of Waystone's public API, and promises nothing.
package admin
