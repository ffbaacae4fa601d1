// Package config declares Waystone's settings and reads the .env file.
//
// A setting comes from a flag, else the environment, else .env in the working
// folder. The structs here carry the tags from which the command line is
// built, and a command embeds the groups that it uses.
package config
