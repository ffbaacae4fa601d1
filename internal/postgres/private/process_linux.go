package private

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// disguise has the program see itself as nobody, with no capabilities, while
// the file system still sees root.
func disguise(attributes *syscall.SysProcAttr) {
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
