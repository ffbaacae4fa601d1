// Package backup copies Waystone's schema to a file and back, with no help
// from pg_dump.
//
// A backup is a zip archive of manifest.json and, for each table,
// tables/NAME.tsv in the text format of PostgreSQL's COPY. The manifest names
// a schema version, which Waystone's migrations rebuild, and holds the plugins' migrations.
//
// The statements that name a table are built here and not by sqlc, since the
// tables are known only at run time.
package backup
