// Package portal is the players' port: its pages, and the JSON API that game
// clients use. Each file holds the page and the call for one topic, side by side.
//
// It is not part of Waystone's public API, and promises nothing.
package portal
