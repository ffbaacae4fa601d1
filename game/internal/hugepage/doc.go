// Package hugepage moves Go's heap onto pages of 2 MiB.
//
// A tick touches several pages of 4 KiB for each player. With thousands of players the
// processor has to look nearly every one up anew, which is slowest in a virtual machine.
// Linux uses huge pages by itself only if it is set to "always", and Go's runtime does
// not ask for them. docs/performance.md has what asking saves.
package hugepage
