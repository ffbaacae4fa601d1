// Package postgres connects to the database and keeps its schema current.
//
// A query on a pool from [Connect] never waits for ever: one whose context has
// no deadline gets [QueryTimeout]. Work that may take longer sets a deadline of
// its own, or uses [Patient].
package postgres
