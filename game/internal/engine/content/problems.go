package content

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Problem is one mistake in the content.
type Problem struct {
	// File is relative to the content folder, and is "." for the whole.
	File string
	// Line is 0 if the mistake is on no line.
	Line  int
	Cause string
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Cause
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Cause)
}

// Problems is the error for content with mistakes, in order of file and line.
type Problems []Problem

// Error gives one line for each problem.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Err returns the [Problems] found so far, or nil.
func (s *Set) Err() error {
	if len(s.problems) == 0 {
		return nil
	}
	slices.SortStableFunc(s.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Clone(s.problems)
}

// Reportf records a mistake in the value at path, a list of keys and array
// indexes (from 0) joined by dots: "zones.island.portals.0.at". The message
// continues a sentence that begins with the path: "must be on dry land".
//
// It does nothing if the value has been reported already, and nothing if a file
// could not be read, since the caller has then seen only part of the world.
func (s *Set) Reportf(path, format string, args ...any) {
	if s.partial {
		return
	}
	n := s.root
	for key := range strings.SplitSeq(path, ".") {
		next := n.table[key]
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.list) {
			next = n.list[i]
		}
		if next == nil {
			break // A default was used: point at the table that lacks the key.
		}
		n = next
	}
	if s.valid(path) {
		s.report(n, path, format, args...)
	}
}

func (s *Set) report(n *node, path, format string, args ...any) {
	if s.reported[path] { // by another reader of the kind
		return
	}
	s.problems = append(s.problems, n.problem(path, fmt.Sprintf(format, args...)))
	s.reported[path] = true
	for outer := range enclosing(path) {
		s.enclosesProblem[outer] = true
	}
}

func (n *node) problem(path, cause string) Problem {
	if strings.ContainsFunc(path, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }) {
		path = strconv.Quote(path)
	}
	return Problem{File: n.file, Line: n.line, Cause: path + " " + cause}
}

// valid reports whether nothing is known to be wrong at path, inside it, or
// with a value that encloses it. Checking a value that is not valid would only
// repeat the first mistake in other words.
func (s *Set) valid(path string) bool {
	for outer := range enclosing(path) {
		if s.reported[outer] {
			return false
		}
	}
	return !s.reported[path] && !s.enclosesProblem[path]
}

// enclosing yields "a" and "a.b" for "a.b.c".
func enclosing(path string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for i := range len(path) {
			if path[i] == '.' && !yield(path[:i]) {
				return
			}
		}
	}
}

// choices lists what the author may have meant, for the end of a message.
func choices(names []string) string {
	const most = 20
	switch {
	case len(names) == 0:
		return "there are none"
	case len(names) > most:
		return fmt.Sprintf("expected %s or one of %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return "expected one of: " + strings.Join(names, ", ")
}
