// Package game is the API that plugins are written against.
package game
