// Package cli is the command line: it reads the settings, and wires and
// supervises the parts that each command needs. Each command has a file.
package cli
