// Package client embeds the addon and the example game, which "waystone new" and
// "waystone addon update" write out. It is not part of the public API and may change
// in any release.
package client

import "embed"

// FS holds the Godot project, without its tests and the scripts that make its art.
//
//go:embed all:addons all:example all:game all:levels all:probe main.* project.godot export_presets.cfg
var FS embed.FS
