// Package chat is the stock chat plugin: the local, zone, world and whisper
// channels, ignore lists, and the slash commands of every other plugin.
//
// Other plugins filter or watch what is said with hooks for [Message], and add
// channels of their own through [Service].
package chat
