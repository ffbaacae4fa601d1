// Package dbtest gives each test a real, empty PostgreSQL database: one of
// internal/testdb's, with a pool, an earlier schema or an owner of its own.
package dbtest
