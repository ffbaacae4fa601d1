// Package character holds what players may do with their characters outside the
// game. What reads or changes a character by its id also takes the owner's, and
// the queries filter by it, so someone else's character is simply not found.
package character
