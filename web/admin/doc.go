// Package admin serves the admin panel and its JSON API. A page and its API
// call load their data through the same function, and act through package
// moderation, which holds the rules.
//
// It is not part of Waystone's public API, and promises nothing.
package admin
