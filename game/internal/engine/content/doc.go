// Package content reads a game's world from TOML files, checks it, and picks out
// the part that clients need.
//
// Each top-level table is a kind of content, whichever files it is spread over.
// [Read] decodes the kinds that the engine needs, plugins [Set.Decode] their
// own, and [Set.Finish] checks what only the whole can show. No step stops at a
// mistake: all are collected, each with its file and line.
package content
