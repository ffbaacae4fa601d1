//go:build linux

package deploy

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

// The Dockerfile's own build command is run, and the result is started as the
// image would start it: for root, alone in an empty root folder, as its user.
func TestDockerfile(t *testing.T) {
	t.Parallel()
	dockerfile := read(t, "../Dockerfile")
	instruction := func(pattern string) string {
		match := regexp.MustCompile(`(?m)^` + pattern).FindStringSubmatch(dockerfile)
		if match == nil {
			t.Fatalf("the Dockerfile has no line like %s", pattern)
		}
		return match[1]
	}
	if wanted := instruction(`FROM .*golang:(\S+)`); !strings.Contains(read(t, "../go.mod"), "\ngo "+wanted) {
		t.Errorf("go.mod is not for the image's Go %s", wanted)
	}
	for file := range strings.FieldsSeq(instruction(`COPY --from=build /src/waystone (.*) /$`)) {
		read(t, filepath.Join("..", strings.TrimPrefix(file, "/src")))
	}

	site := apptest.NewSite(t)
	site.Binary = filepath.Join(site.Dir, "waystone")
	build := exec.Command("sh", "-c", strings.Replace(instruction(`RUN (.*go build.*)`), "-o waystone", `-o "$0"`, 1), site.Binary)
	build.Dir = ".."
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	binary, err := elf.Open(site.Binary)
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	if binary.Section(".interp") != nil {
		t.Error("the binary is not static")
	}

	instruction(`USER (65532):65532$`)
	contained := func(site *apptest.Site, command string) *exec.Cmd {
		cmd := site.With(instruction(`\s+(WAYSTONE_LOG_FORMAT=\w+)`)).Command(command)
		if os.Geteuid() == 0 {
			cmd.Path, cmd.Dir = "/waystone", "/"
			cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: site.Dir, Credential: &syscall.Credential{Uid: 65532, Gid: 65532}}
		}
		return cmd
	}
	server := apptest.Launch(t, contained(site, instruction(`CMD \["(\w+)"\]`)))
	server.AwaitAddresses()
	site = site.With("WAYSTONE_ADMIN_ADDR=" + strings.TrimPrefix(server.Admin, "http://"))
	run(t, contained(site, instruction(`HEALTHCHECK .* \["/waystone", "(\w+)"\]`)))
	apptest.NewAPI(t, server.Portal).Register("alice")
	server.Stop()
	for line := range strings.Lines(server.Log()) {
		decode(t, line, new(map[string]any))
	}
}
