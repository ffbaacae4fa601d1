// Package atomicfile writes private files that are whole or absent.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
)

// Write has fill write a temporary file of mode 0600, and gives it the name
// path once it is on disk. If anything fails, what was at path stays.
//
// Where the system allows it, the file has no name until it is whole, so a killed
// process leaves nothing. Elsewhere it leaves PATH.NUMBER.partial, which the next
// Write to path removes.
func Write(path string, fill func(*os.File) error) error {
	removePartials(path)
	partial := fmt.Sprintf("%s.%d.partial", path, rand.Uint32())
	file, err := createUnnamed(filepath.Dir(path))
	unnamed := err == nil
	if !unnamed {
		if file, err = os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			return fmt.Errorf("write in the folder %s: %w", filepath.Dir(path), cause(err))
		}
	}
	defer os.Remove(partial)
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	if err == nil && unnamed {
		err = link(file, partial) // a link cannot replace path, as a rename can
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial, path); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // makes the new name durable, where the system allows it
		dir.Close()
	}
	return nil
}

var partialName = regexp.MustCompile(`^(.*)\.\d+\.partial$`)

func removePartials(path string) {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir) // Write reports a folder that is missing
	for _, entry := range entries {
		if match := partialName.FindStringSubmatch(entry.Name()); match != nil && match[1] == filepath.Base(path) {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // it only wastes space
		}
	}
}

// cause leaves the temporary name out of an error.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
