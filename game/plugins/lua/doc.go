// Package lua is the stock scripting plugin. It runs the Lua 5.1 files in the
// content folder's scripts folder, gives them the events, commands, timers and
// entities that Go plugins have, and reloads them while players stay connected.
//
// Each zone has an interpreter of its own, with no access to files, the
// operating system or the network, and a budget for every call. docs/lua.md is
// the reference for those who write scripts.
//
// Scripts see every plugin's events without that plugin's help. To give them
// functions too, use the [Library] service.
package lua
