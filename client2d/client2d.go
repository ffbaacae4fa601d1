// Package client2d embeds the 2D starter, which "waystone new --2d" writes out. It is
// not part of the public API and may change in any release.
package client2d

import "embed"

// FS holds the Godot project and its content, without the addon.
//
//go:embed all:art all:character all:content all:levels all:ui main.* project.godot
var FS embed.FS
