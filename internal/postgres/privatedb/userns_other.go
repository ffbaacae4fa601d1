//go:build unix && !linux

package privatedb

import "syscall"

// useUserNamespace does nothing outside Linux. The program stays root, and
// PostgreSQL says that it will not run so.
func useUserNamespace(*syscall.SysProcAttr) {}
