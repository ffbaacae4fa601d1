// Package privatedb runs the PostgreSQL that lives in the data folder.
//
// Any number of processes share it. The first to [Open] it starts it, or adopts
// one that a killed process left running, and the last to close it stops it.
// The folder holds:
//
//	postgres/       the cluster, which nothing here ever deletes
//	database.json   its port and password, mode 0600
//	control.lock    held while a process starts or stops the server
//	users.lock      held, shared, by every process that uses the server
//	moved.txt       names the database that the game has moved to, if it has
//	binaries/       PostgreSQL itself, if it had to be downloaded
package privatedb
