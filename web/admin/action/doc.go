// Package action is what staff do to a running game. One file holds all of an
// action's web side: its input, role, rule, audit entry and routes.
//
// [Action.Run] checks the role, and commits the action's change, its command
// to the game servers and its audit entry in one transaction. [Mount] serves
// every action as a form and as an API call.
//
// It is not part of Waystone's public API, and promises nothing.
package action
