package privatedb

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/postgres"
)

// installed lists where packages put PostgreSQL's programs without putting
// them on PATH.
var installed = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/usr/libexec/postgresql*",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
	`C:\Program Files\PostgreSQL\*\bin`,
}

// findBinaries returns the folder of a PostgreSQL of the given major version.
// If that is empty, it is the newest installed, else a downloaded one.
func findBinaries(ctx context.Context, options Options, version string) (string, error) {
	best, bestMajor := "", postgres.OldestVersion-1
	for _, dir := range candidates(options) {
		// Root must not run what another user may have put in their own folder.
		major := majorVersion(ctx, dir, ownerOf(options.Dir))
		if strconv.Itoa(major) == version {
			return dir, nil
		} else if version == "" && major > bestMajor {
			best, bestMajor = dir, major
		}
	}
	switch {
	case ctx.Err() != nil: // the search was cut short
		return "", ctx.Err()
	case best != "":
		return best, nil
	case options.BinDir != "":
		wanted := cmp.Or(version, strconv.Itoa(postgres.OldestVersion)+" or later")
		return "", fmt.Errorf("%s has no initdb and pg_ctl of PostgreSQL %s: correct WAYSTONE_POSTGRES_BIN, or unset it", options.BinDir, wanted)
	case version != "":
		return "", fmt.Errorf("the data in %s needs PostgreSQL %s, which is not installed: install it, or set WAYSTONE_POSTGRES_BIN to its bin folder; the data is untouched", options.Dir, version)
	}
	return download(ctx, options)
}

func candidates(options Options) []string {
	if options.BinDir != "" {
		dir, _ := filepath.Abs(options.BinDir) // the programs run in another folder
		return []string{dir}
	}
	dirs := []string{filepath.Join(downloadDir(options), "bin")}
	if path, err := exec.LookPath("pg_ctl"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	for _, pattern := range installed {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		dirs = slices.Concat(dirs, matches)
	}
	return dirs
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// majorVersion returns 0 for a folder with no server, such as that of a
// package with only the client programs.
func majorVersion(ctx context.Context, dir string, user owner) int {
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "postgres"), "--version")
	cmd.SysProcAttr = user.attributes()
	output, _ := cmd.Output()
	match := versionLine.FindSubmatch(output)
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(string(match[1]))
	return major
}
