// Package webtest runs the real web side on loopback, with a fresh database, for
// the tests of its packages. Its API client holds every reply to the port's OpenAPI
// document, and anything logged as an error fails the test.
package webtest
