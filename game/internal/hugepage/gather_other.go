//go:build !linux

package hugepage

import "context"

// Gather does nothing but on Linux.
func Gather(context.Context, func()) (pages int) { return 0 }
