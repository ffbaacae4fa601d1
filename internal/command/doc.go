// Package command is how the web side acts on the running game: a row in
// server_commands that each live node carries out and answers.
package command
