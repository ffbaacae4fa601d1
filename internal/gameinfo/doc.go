// Package gameinfo holds what the web side knows of the game, which it may not
// import: the [Catalog] of its content, and the messages that game servers
// publish on the bus.
package gameinfo
