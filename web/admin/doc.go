// Package admin serves the admin panel's pages and the calls of its JSON API that
// read. A page and its call load their data through the same function. What staff
// can change is in package action.
//
// It is not part of Waystone's public API, and promises nothing.
package admin
