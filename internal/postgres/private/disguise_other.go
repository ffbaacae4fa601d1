//go:build unix && !linux

package private

import "syscall"

// disguise has nothing to work with outside Linux. The program stays root, and
// PostgreSQL says that it will not run so.
func disguise(*syscall.SysProcAttr) {}
