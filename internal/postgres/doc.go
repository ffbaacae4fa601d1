// Package postgres connects to the database, divides the connections of a process,
// limits the time of its queries, and migrates the schema and the plugins'.
package postgres
