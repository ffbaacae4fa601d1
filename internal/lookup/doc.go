// Package lookup looks up anybody's accounts and characters, for staff. It
// only reads, and no list gets slower as the tables grow.
package lookup
