// Package auth holds the pages that both ports have: logging in, and one's own
// account.
//
// It is not part of Waystone's public API, and promises nothing.
package auth
