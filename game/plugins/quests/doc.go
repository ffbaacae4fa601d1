// Package quests is the stock plugin for quests that are written as content: goals to
// meet, and rewards that are paid once.
//
// A character's saved log holds only ids and counts. Whether a quest is ready is always
// worked out from today's content, so an edit applies to those who are part-way through.
package quests
