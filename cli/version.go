package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

const modulePath = "github.com/waystone-mmo/waystone"

type versionCommand struct{}

func (versionCommand) Run(app *app) error {
	fmt.Fprintf(app.stdout, "waystone %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	for _, plugin := range app.plugins {
		fmt.Fprintf(app.stdout, "  plugin %s %s\n", plugin.ID, plugin.Version)
	}
	return nil
}

// version returns what the Go toolchain recorded of this module, which in a
// studio's own server is a dependency.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Replace == nil && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
