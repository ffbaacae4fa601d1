// Package character holds what players may do with their characters outside the
// game. Every function takes the owner's id, and the queries filter by it, so
// someone else's character is simply not found.
package character
