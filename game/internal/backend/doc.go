// Package backend is what package game's generic functions need from the engine.
// Go's interfaces cannot have generic methods, so game.Get, game.On and the like
// call these untyped ones, which plugins cannot reach.
package backend
