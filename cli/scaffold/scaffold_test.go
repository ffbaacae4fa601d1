package scaffold

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/cli/contract"
)

const clone = "../.."

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// tutorialFile matches a block of the tutorial whose first line names its file.
var tutorialFile = regexp.MustCompile("(?s)```(?:go|toml|sql|templ)\n(?://|#|--) ([\\w/]+\\.\\w+)\n(.*?)```")

var tutorialCode = regexp.MustCompile("```(?:go|toml|sql|templ)\n")

var tutorialContract = regexp.MustCompile("(?s)```json\n(.*?)```")

// copyFiles writes the files of a page, up to a heading, into dir.
func copyFiles(t *testing.T, dir, page, heading string) {
	tutorial, _, _ := strings.Cut(read(t, clone, "docs", page), "\n## "+heading+"\n")
	tutorial = strings.ReplaceAll(tutorial, "example.com/mygame", "example.com/my-game")
	blocks := tutorialFile.FindAllStringSubmatch(tutorial, -1)
	if want := len(tutorialCode.FindAllString(tutorial, -1)); len(blocks) != want {
		t.Fatalf("only %d of the %d blocks of %s name their file", len(blocks), want, page)
	}
	if match := tutorialContract.FindStringSubmatch(tutorial); match != nil {
		blocks = append(blocks, []string{"", "rpc_contract.json", match[1]})
	}
	for _, block := range blocks {
		name, text := filepath.Join(dir, block[1]), block[2]
		if formatted, _ := format.Source([]byte(text)); filepath.Ext(name) == ".go" && string(formatted) != text {
			t.Errorf("%s is not formatted", block[1])
		}
		os.MkdirAll(filepath.Dir(name), 0o755)
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// follow copies pages, each up to a heading, into a server from "waystone new", generates
// what they need, and runs the tests of these packages.
func follow(t *testing.T, headings map[string]string, packages ...string) (dir string, env []string) {
	dir = filepath.Join(t.TempDir(), "My Game")
	if err := Write(dir, Options{Source: clone}); err != nil {
		t.Fatal(err)
	}
	for page, heading := range headings {
		copyFiles(t, dir, page, heading)
	}
	if _, err := contract.Generate(filepath.Join(dir, "rpc_contract.json")); err != nil {
		t.Fatal(err)
	}
	generate := exec.CommandContext(t.Context(), "go", "tool", "-modfile", "tools/go.mod", "templ", "generate", "-path", dir)
	generate.Dir = clone
	if output, err := generate.CombinedOutput(); err != nil {
		t.Fatalf("templ generate: %v\n%s", err, output)
	}

	test := exec.CommandContext(t.Context(), "go", append([]string{"test", "-vet=off"}, packages...)...)
	test.Dir, test.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOPROXY=off")
	output, err := test.CombinedOutput()
	if err != nil || len(regexp.MustCompile(`(?m)^ok\s`).FindAll(output, -1)) != len(packages) {
		t.Fatalf("go test: %v\n%s", err, output)
	}
	return dir, test.Env
}

func TestTheGuideToEntitiesPassesItsTest(t *testing.T) {
	follow(t, map[string]string{"entities.md": "Components"}, "./crystals")
}

func TestTheServerAndTheTutorialsBuildAndPassTheirTests(t *testing.T) {
	dir, env := follow(t, map[string]string{"plugins.md": "Rules", "plugin-tutorial.md": "Next"}, "./greeter", "./shrine", "./treasure")

	// The tutorial's chests are in the content, and its plugin is not yet in main.go.
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", "server.exe")
	build.Dir, build.Env = dir, env
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	check := exec.CommandContext(t.Context(), filepath.Join(dir, "server.exe"), "content", "check")
	check.Dir = t.TempDir()
	if output, _ := check.CombinedOutput(); !strings.Contains(string(output), "chests.toml:1: chests is an unknown kind") {
		t.Errorf("away from its folder, the server does not have its own content:\n%s", output)
	}
}

func TestTheServerHasEveryStockPlugin(t *testing.T) {
	dir := t.TempDir()
	if err := Write(dir, Options{}); err != nil {
		t.Fatal(err)
	}
	plugins := regexp.MustCompile(`\w+\.Plugin\(\)`)
	got := plugins.FindAllString(read(t, dir, "main.go"), -1)
	want := append(plugins.FindAllString(read(t, clone, "cmd", "waystone", "main.go"), -1), "greeter.Plugin()")
	if !slices.Equal(got, want) {
		t.Errorf("project/main.go.tmpl lists %v, want %v", got, want)
	}
	if goMod := read(t, dir, "go.mod"); strings.Contains(goMod, "replace") {
		t.Errorf("with no source, go.mod is:\n%s", goMod)
	}
}

func TestNothingIsWrittenAfterAMistake(t *testing.T) {
	dir := t.TempDir()
	if err := Write(dir, Options{Source: "."}); err == nil || !strings.Contains(err.Error(), "is not a clone of Waystone") {
		t.Errorf("with a wrong source, got %v", err)
	}
	os.WriteFile(filepath.Join(dir, "main.go"), []byte("mine"), 0o644)
	if err := Write(dir, Options{Source: clone}); err == nil || !strings.Contains(err.Error(), "is not empty") {
		t.Errorf("with a folder in use, got %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || read(t, dir, "main.go") != "mine" {
		t.Errorf("the folder now holds %v", entries)
	}
}
