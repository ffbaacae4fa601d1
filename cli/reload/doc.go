// Package reload keeps a development server running on the newest content that has
// no mistakes, for "waystone dev".
//
// The server is a child process, and a reload is a restart: it saves everyone, and
// clients come back by their tickets and fetch the new content, as they do after a
// deploy. So a plugin's Setup still runs once in a process, and nothing in the engine
// knows of reloading.
package reload
