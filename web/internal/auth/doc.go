// Package auth is the pages and the calls of one's own account. Both ports have logging
// in and out, and the password, second factor and sessions. The portal also has
// registration, guests, plugins' login providers, and logging a game in through a browser.
package auth
