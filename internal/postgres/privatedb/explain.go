package privatedb

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
)

// errorLine picks the line of a program's output that says what went
// wrong, or returns fallback.
func errorLine(output []byte, fallback string) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	for _, marker := range []string{"PANIC:", "FATAL:", "error:", "pg_ctl:"} {
		for _, line := range slices.Backward(lines[max(0, len(lines)-12):]) {
			if _, complaint, ok := strings.Cut(line, marker); ok {
				return strings.TrimSpace(complaint)
			}
		}
	}
	return fallback
}

// probeDisk returns an error if dir's disk is full, which PostgreSQL may have
// no room to log.
func probeDisk(dir string) error {
	file, err := os.CreateTemp(dir, "probe-")
	if err == nil {
		defer os.Remove(file.Name())
		defer file.Close()
		_, err = file.Write(make([]byte, 64<<10))
	}
	if isFullDisk(err) {
		return err
	}
	return nil
}

// isFullDisk goes by the text, since the error may be another program's.
func isFullDisk(err error) bool {
	return err != nil && strings.Contains(strings.ToLower(err.Error()), syscall.ENOSPC.Error())
}

// explainFullDisk blames a full disk for a failure if there is one. PostgreSQL does not always
// name it: it refuses a login with "could not write init file".
func explainFullDisk(dir string, err error) error {
	if isFullDisk(err) || probeDisk(dir) != nil {
		return fmt.Errorf("the disk that holds %s is full: free some space and start again; nothing was lost", dir)
	}
	return err
}
