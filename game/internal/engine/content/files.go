package content

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on what is read.
const (
	maxFiles    = 10_000
	maxFileSize = 4 << 20
	// maxFolderDepth also ends a loop of symbolic links.
	maxFolderDepth = 16
)

// readFolder adds every TOML file under dir, in order of name. It follows
// symbolic links, since that is how Kubernetes mounts a ConfigMap.
func (s *Set) readFolder(fsys fs.FS, dir string, depth int) {
	if depth > maxFolderDepth {
		s.unreadable(position{file: dir}, fmt.Errorf("folders are nested more than %d deep", maxFolderDepth))
		return
	}
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		s.unreadable(position{file: dir}, err)
		return
	}
	for _, entry := range entries {
		if s.files > maxFiles {
			return
		}
		// Editors' leftovers either start like this or do not end in .toml.
		if strings.IndexAny(entry.Name(), ".#~") == 0 {
			continue
		}
		name := path.Join(dir, entry.Name())
		info, err := fs.Stat(fsys, name)
		isFolder := err == nil && info.IsDir()
		if !isFolder && !strings.EqualFold(path.Ext(name), ".toml") {
			continue
		}
		s.files++
		switch {
		case s.files > maxFiles:
			s.unreadable(position{file: name}, fmt.Errorf("there are more than %d files and folders", maxFiles))
		case isFolder:
			s.readFolder(fsys, name, depth+1)
		default:
			s.readFile(fsys, name)
		}
	}
}

func (s *Set) readFile(fsys fs.FS, name string) {
	text, err := readText(fsys, name)
	if err != nil {
		s.unreadable(position{file: name}, err)
		return
	}
	root, line, err := parse(name, text)
	if err != nil {
		s.unreadable(position{name, line}, err)
		return
	}
	s.merge(root)
}

// unreadable records that some content is missing from the set.
func (s *Set) unreadable(at position, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	s.partial = true
	s.problems = append(s.problems, Problem{File: at.file, Line: at.line, Cause: err.Error()})
}

// readText returns a file as UTF-8 with Unix line ends, however it was saved.
func readText(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("the file is larger than %d MiB; split it", maxFileSize>>20)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), nil
}

// merge adds a file's kinds to those read before.
func (s *Set) merge(file *node) {
	for kind, table := range file.entries() {
		earlier := s.root.table[kind]
		if earlier == nil {
			s.root.table[kind] = table
			continue
		}
		if earlier.table == nil || table.table == nil {
			s.report(table, kind, "is already defined at %s", earlier.position)
			continue
		}
		for id, entry := range table.entries() {
			s.mergeEntry(earlier, kind, id, entry)
		}
	}
}

func (s *Set) mergeEntry(into *node, path, id string, entry *node) {
	switch first := into.table[id]; {
	case first == nil:
		into.table[id] = entry
	case path == "movement" && id == "profiles" && first.table != nil && entry.table != nil: // each is like an entry of a kind
		for name, profile := range entry.entries() {
			s.mergeEntry(first, "movement.profiles", name, profile)
		}
	default:
		s.problems = append(s.problems, entry.problem(path+"."+id, "is already defined at "+first.String()))
	}
}
