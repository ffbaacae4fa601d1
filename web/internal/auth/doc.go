// Package auth is the part of the pages and the API that both ports have: logging
// in and out, and one's own password, second factor and sessions.
package auth
