package privatedb

import (
	"context"
	"syscall"
)

// An owner is always the current user on Windows, where initdb and pg_ctl drop
// an administrator's rights by themselves.
type owner struct{}

func findOwner(context.Context, *cluster) (owner, error) { return owner{}, nil }

func ownerOf(string) owner { return owner{} }

func returnFiles(string) {}

// attributes gives the program a process group of its own, so that Ctrl-C
// reaches only us and the database outlives the last save.
func (owner) attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func (owner) take(string) error { return nil }
