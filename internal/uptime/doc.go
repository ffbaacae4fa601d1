// Package uptime keeps, by day, for how long each world could be played.
package uptime
