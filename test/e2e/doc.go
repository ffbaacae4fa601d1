// Package e2e holds the tests that use the whole product at once: the real
// binary, its own PostgreSQL, Chromium, and clients on the game port.
package e2e
