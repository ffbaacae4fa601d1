// Package atomicfile writes private files that are whole or absent.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// Write has fill write a temporary file of mode 0600, and gives it the name
// path once it is on disk. If anything fails, what was at path stays.
func Write(path string, fill func(*os.File) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // makes the new name durable, where the system allows it
		dir.Close()
	}
	return nil
}
