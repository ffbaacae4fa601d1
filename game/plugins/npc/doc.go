// Package npc is the stock plugin for characters that players talk to: dialogue
// written as content, dialogue that a plugin or a script answers, and vendors.
package npc
