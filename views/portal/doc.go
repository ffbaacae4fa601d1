// Package portal holds the pages of the players' port, and the data that each
// shows. Where the JSON API gives the same data, the type has tags for it.
//
// It is not part of Waystone's public API, and promises nothing.
package portal
