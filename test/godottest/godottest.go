// Package godottest runs the client in a real Godot, for tests. It uses the editor
// build at $GODOT, or else "godot" on the PATH, and skips the test if there is
// neither. Name such a test TestGodot..., which is the only kind that CI lets skip.
package godottest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
)

// An editor with no cache builds its class reference first, which takes an
// unoptimised one ten times as long as starting a game.
const editorPatience = 5 * apptest.Patience

// complaint matches what Godot prints about a fault, which it then survives.
var complaint = regexp.MustCompile(`(?m)^(?:USER |SCRIPT |SHADER )?ERROR: .*(?:\n\s+at: .*)?`)

var aboutTheBuild = regexp.MustCompile(`^(?:ERROR: Godot was compiled without fontconfig|` +
	`WARNING: (?:Occlusion culling is disabled at build-time|Some locales are not properly supported by selected Text Server))`)

// Errors returns the faults in what Godot wrote to its standard error.
func Errors(log string) []string {
	return slices.DeleteFunc(complaint.FindAllString(log, -1), IsAboutTheBuild)
}

// IsAboutTheBuild reports whether an editor that was built some way would print
// this complaint in any project.
func IsAboutTheBuild(line string) bool {
	return aboutTheBuild.MatchString(line)
}

// Need returns the engine's path, or skips the test.
func Need(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("GODOT"); path != "" {
		return path
	}
	path, err := exec.LookPath("godot")
	if err != nil {
		t.Skip("Godot is not installed: set GODOT, or put godot on the PATH")
	}
	return path
}

// Project returns the folder of the example project.
func Project() string { return filepath.Join(apptest.Root(), "client") }

// Project2D returns the folder of the 2D starter.
func Project2D() string { return filepath.Join(apptest.Root(), "client2d") }

// Command prepares a run of the project in dir, with saved settings of its own.
func Command(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Need(t), slices.Concat([]string{"--no-header", "--path", dir}, args)...)
	home := t.TempDir()
	cmd.Env = append(os.Environ(), "HOME="+home, "XDG_DATA_HOME="+home, "APPDATA="+home)
	return cmd
}

// Run runs a script of the example project that extends SceneTree, headless,
// and returns what it printed. The script finds args in
// OS.get_cmdline_user_args(), and must call quit().
func Run(t testing.TB, script string, args ...string) string {
	t.Helper()
	return Finish(t, Command(t, Project(), slices.Concat([]string{"--headless", "--script", script, "--"}, args)...))
}

// Finish runs cmd to its end, and returns what it printed. It fails the test if
// the engine reports an error or the exit code is not 0.
func Finish(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	return finish(t, cmd, apptest.Patience).Stdout
}

// Edit opens the project in dir in the editor, headless, and is otherwise like
// [Finish]. A plugin of the project, or one of args, must quit.
func Edit(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return finish(t, Command(t, dir, append([]string{"--headless", "--editor"}, args...)...), editorPatience).Stdout
}

// Log is like [Finish], but returns the standard error too, and has an editor's patience.
func Log(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	result := finish(t, cmd, editorPatience)
	return result.Stdout + result.Stderr
}

func finish(t testing.TB, cmd *exec.Cmd, timeout time.Duration) apptest.Result {
	t.Helper()
	godot, deadline := apptest.Launch(t, cmd), time.Now().Add(timeout)
	// A script that fails never reaches its quit().
	for !godot.Exited() && len(Errors(godot.Log())) == 0 {
		if time.Now().After(deadline) {
			t.Fatalf("Godot did not end in %v", timeout)
		}
		time.Sleep(20 * time.Millisecond)
	}
	if errors := Errors(godot.Log()); len(errors) > 0 {
		t.Fatalf("Godot reported %q", errors)
	}
	result := godot.Wait()
	if result.Code != 0 {
		t.Fatalf("Godot ended with code %d", result.Code)
	}
	return result
}
