// Package playtoken signs and verifies the JWTs that let a client into the
// game: play tokens from the portal, and tickets from a game server. That each
// is used only once is the job of package cluster, which records its ID.
package playtoken
