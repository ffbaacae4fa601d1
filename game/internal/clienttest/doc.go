// Package clienttest holds only tests: the addon, the example and the probe in a
// real Godot, against real server processes. They skip where there is no Godot.
package clienttest
