package privatedb

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// useUserNamespace has the program see itself as nobody, with no capabilities, while
// the file system still sees root.
func useUserNamespace(attributes *syscall.SysProcAttr) {
	attributes.Cloneflags = syscall.CLONE_NEWUSER
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: 0, Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getegid(), Size: 1}}
}

// isServer reports whether pid is this cluster's server, and not a zombie or
// whatever was given the same id after a reboot.
func (c *cluster) isServer(pid int) bool {
	process := "/proc/" + strconv.Itoa(pid)
	working, err := os.Stat(process + "/cwd")
	if errors.Is(err, fs.ErrPermission) {
		stat, _ := os.ReadFile(process + "/stat")
		return strings.Contains(string(stat), "(postgres) ") && !strings.Contains(string(stat), ") Z ")
	}
	data, dataErr := os.Stat(c.dir)
	return err == nil && dataErr == nil && os.SameFile(working, data)
}

// claimCluster locks a cluster's folder, for the server to inherit. Process ids
// mean nothing between containers, so only this keeps two that share the folder
// from each starting a server on it, which would corrupt it.
func claimCluster(dir string) (*os.File, error) {
	claim, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	// Any other error is a file system that has no such locks.
	if err := syscall.Flock(int(claim.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		claim.Close()
		return nil, fmt.Errorf("%s is in use by a PostgreSQL that this process cannot see, as in another container: "+
			"stop that one, or share a database through DATABASE_URL", dir)
	}
	return claim, nil
}
