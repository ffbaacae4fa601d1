//go:build linux

package privatedb

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fakeRepository serves a package, laid out as the real ones are, whose
// programs pass on to the ones in the given folder.
func fakeRepository(t *testing.T, programs string, goodChecksum bool) string {
	if _, err := exec.LookPath("xz"); err != nil {
		t.Skip("xz is not installed")
	}
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "bin"), 0o755))
	for _, program := range []string{"postgres", "initdb", "pg_ctl"} {
		must(t, os.WriteFile(filepath.Join(dir, "bin", program), fmt.Appendf(nil, "#!/bin/sh\nexec '%s/%s' \"$@\"\n", programs, program), 0o755))
	}
	packed, err := exec.Command("tar", "-C", dir, "-cJf", "-", "bin").Output()
	must(t, err)
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	file, _ := archive.Create("postgres.txz")
	file.Write(packed)
	must(t, archive.Close())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasSuffix(r.URL.Path, ".jar"):
			w.Write(jar.Bytes())
		case goodChecksum:
			fmt.Fprintf(w, "%x", sha256.Sum256(jar.Bytes()))
		default:
			fmt.Fprintf(w, "%x", sha256.Sum256(nil))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestDownload(t *testing.T) {
	t.Parallel()
	o := options(t)
	found := slices.DeleteFunc(candidates(o), func(dir string) bool { return majorVersion(t.Context(), dir, owner{}) == 0 })
	if len(found) == 0 {
		t.Skip("PostgreSQL is not installed, and the fake package is made from it")
	}
	programs := found[len(found)-1]
	precious := filepath.Join(o.Dir, clusterDir, "PG_VERSION")
	must(t, os.MkdirAll(filepath.Dir(precious), 0o700))
	must(t, os.WriteFile(precious, []byte("9.6"), 0o600))

	o.Mirror = fakeRepository(t, programs, false)
	if _, err := download(t.Context(), o); err == nil || !strings.Contains(err.Error(), "checksums do not match") || !strings.Contains(err.Error(), "DATABASE_URL") {
		t.Errorf("a corrupt download gave %v", err)
	}

	o.Mirror = fakeRepository(t, programs, true)
	bin, err := download(t.Context(), o)
	must(t, err)
	if found, err := findBinaries(t.Context(), o, ""); err != nil || found != bin {
		t.Errorf("downloaded to %s, but the next start finds %s, %v", bin, found, err)
	}
	if entries, _ := os.ReadDir(o.Dir); len(entries) != 2 {
		t.Errorf("the folder holds %v, and should hold only the binaries and the cluster", entries)
	}
	if _, err := os.Stat(precious); err != nil {
		t.Errorf("the download touched the data: %v", err)
	}

	must(t, os.RemoveAll(filepath.Dir(precious)))
	s := open(t, o)
	if must(t, query(s, "SELECT")); s.cluster.bin != bin {
		t.Errorf("it runs from %s", s.cluster.bin)
	}
}
