// Package deploy has only tests. They check the files in this folder, and the
// Dockerfile, with the real tools, as far as that goes with no container engine.
package deploy
