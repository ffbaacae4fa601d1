// Package recording remembers the last minutes of each zone, for the replays of reports.
//
// A zone's goroutine writes records through a [Recorder] to a [Reel], which is a ring of
// blocks of bytes. A byte that has been written never changes, and each tick publishes how far
// the reel goes. So any goroutine can cut a clip from it with no lock, even after the zone has
// closed or hung. The records stay in memory, and their format may change freely.
package recording
