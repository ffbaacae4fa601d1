// Package web is the HTTP side of Waystone: the player portal and the admin panel,
// each on a port of its own, with their JSON APIs. It meets the game servers only
// in PostgreSQL and on the bus.
//
// It is not part of Waystone's public API, and promises nothing.
package web
