package soak

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// signalPostgres signals every process of the server in a test's data folder, as
// if at once, and returns their ids.
func signalPostgres(t *testing.T, dataDir string, signal syscall.Signal) []int {
	t.Helper()
	pidFile, err := os.ReadFile(filepath.Join(dataDir, "postgres", "postmaster.pid"))
	must(t, err)
	leader, err := strconv.Atoi(strings.Fields(string(pidFile))[0])
	must(t, err)
	must(t, syscall.Kill(leader, syscall.SIGSTOP)) // so that it starts no more
	pids := []int{leader}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		var pid, parent int
		var state rune
		if _, err := fmt.Sscanf(string(stat), "%d (postgres) %c %d", &pid, &state, &parent); err == nil && parent == leader {
			pids = append(pids, pid)
		}
	}
	signalAll(pids, signal)
	return pids
}

func signalAll(pids []int, signal syscall.Signal) {
	for _, pid := range pids {
		syscall.Kill(pid, signal)
	}
}

// privateURL reaches a site's private database without holding a share of it,
// which would change how the next serve starts.
func privateURL(t *testing.T, dataDir string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dataDir, "database.json"))
	must(t, err)
	var access struct {
		Port     int
		Password string
	}
	must(t, json.Unmarshal(data, &access))
	return fmt.Sprintf("postgres://waystone:%s@127.0.0.1:%d/postgres?sslmode=disable", access.Password, access.Port)
}
