// Package store is sqlc's output for the SQL in db/queries.
package store
