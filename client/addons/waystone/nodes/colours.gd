extends RefCounted
## The colours in which the editor draws a level's parts.

const MARKERS := {
	"spawn": Color("4cd964"),
	"place": Color("f5f5f5"),
	"portal": Color("c47dff"),
	"monster": Color("ff5a4f"),
	"npc": Color("ffd23f"),
}
const AREA := Color("ffa63f")
const WATER := Color("4fb4ff")
const DOOR := Color("ff7ac8")
const COLLISION := Color("ff8c1a")
const NAVIGATION := Color("19c8ff")
