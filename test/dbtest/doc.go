// Package dbtest gives each test a real, empty PostgreSQL database.
//
// All the test processes of one user share one private server in the temporary
// folder. It starts with the first and stops shortly after the last, however
// that one ends. Databases are copied from a migrated template, which takes a
// few tens of milliseconds.
package dbtest
