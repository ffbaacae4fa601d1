package atomicfile

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// descriptors is where an unnamed file can be linked from, without privileges.
const descriptors = "/proc/self/fd"

// createUnnamed fails on a file system that has no such files, such as NFS.
func createUnnamed(dir string) (*os.File, error) {
	if _, err := os.Stat(descriptors); err != nil {
		return nil, err
	}
	return os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, 0o600)
}

func link(file *os.File, name string) error {
	from := fmt.Sprintf("%s/%d", descriptors, file.Fd())
	return os.NewSyscallError("linkat", unix.Linkat(unix.AT_FDCWD, from, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW))
}
