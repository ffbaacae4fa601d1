// Package dbtest gives each test a real, empty PostgreSQL database: one of
// internal/postgres/testdb's, with a pool, an earlier schema or an owner of its own.
package dbtest
