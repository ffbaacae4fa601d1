// Package baker has no code. It tests the addon's level baker in a real Godot,
// and reads what that writes as the server does.
package baker
