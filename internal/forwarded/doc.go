// Package forwarded finds who really sent an HTTP request that may have come
// through reverse proxies. The web ports and the game's WebSocket share it.
package forwarded
