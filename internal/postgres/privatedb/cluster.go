package privatedb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// startTimeout allows for replaying the log after a crash.
	startTimeout = 5 * time.Minute
	// startAttempts and startRetry give the processes of a server that was
	// just killed time to notice; it cannot start again until they are gone.
	startAttempts = 10
	startRetry    = 500 * time.Millisecond
	startPoll     = 50 * time.Millisecond
	// pidWait is how long an interrupt waits for a new server to be found.
	pidWait = 10 * time.Second

	clusterDir = "postgres"
	logFile    = "server.log"
	// maxLog is the size past which the log is set aside at the next start.
	maxLog = 16 << 20
)

// A cluster is a PostgreSQL data directory, with the binaries and the user
// that run it.
type cluster struct {
	dir       string
	bin       string
	owner     owner
	throwaway bool
}

func findCluster(ctx context.Context, options Options) (*cluster, error) {
	c := &cluster{dir: filepath.Join(options.Dir, clusterDir), throwaway: options.Throwaway}
	version, err := os.ReadFile(filepath.Join(c.dir, "PG_VERSION"))
	if err != nil && (c.exists() || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("%s is not a PostgreSQL data folder that we can read (%w): move it away, or choose another WAYSTONE_DATA_DIR", c.dir, err)
	}
	if c.bin, err = findBinaries(ctx, options, string(bytes.TrimSpace(version))); err != nil {
		return nil, err
	}
	c.owner, err = findOwner(ctx, c)
	return c, err
}

func (c *cluster) exists() bool { return Exists(filepath.Dir(c.dir)) }

// create runs initdb beside the cluster's place and renames the result, so
// that an interrupted run leaves nothing that looks like a cluster.
func (c *cluster) create(ctx context.Context, a access) error {
	const prefix = "initdb-"
	parent := filepath.Dir(c.dir)
	removeLeftovers(parent, prefix)
	staging, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return fmt.Errorf("create the private database: %w", err)
	}
	defer os.RemoveAll(staging)
	data, password := filepath.Join(staging, "data"), filepath.Join(staging, "password")
	if err := errors.Join(os.WriteFile(password, []byte(a.Password), 0o600), c.owner.take(staging)); err != nil {
		return fmt.Errorf("create the private database: %w", err)
	}
	args := []string{"-D", data, "-U", superuser, "--pwfile", password, "-E", "UTF8", "--data-checksums"}
	if c.throwaway {
		args = append(args, "--auth=md5", "--no-sync") // SCRAM is slow under the race detector
	} else {
		args = append(args, "--auth=scram-sha-256")
	}
	// Searches ignore case beyond ASCII only in a UTF-8 locale, and systems
	// differ in which they have.
	for _, locale := range []string{"C.UTF-8", "en_US.UTF-8", "C"} {
		if err = run(c.command(ctx, "initdb", append(args, "--locale", locale)...)); err == nil {
			return os.Rename(data, c.dir)
		} else if !strings.Contains(err.Error(), "locale") {
			break
		}
	}
	return fmt.Errorf("create the private database: %w", err)
}

// removeLeftovers removes the staging folders of a process that was killed.
func removeLeftovers(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		suffix, ok := strings.CutPrefix(entry.Name(), prefix)
		if _, err := strconv.ParseUint(suffix, 10, 32); ok && err == nil {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // it only wastes space
		}
	}
}

// start returns once the server lets us in, launching it if it is not running.
func (c *cluster) start(ctx context.Context, a access) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for failures := 0; ; {
		pause := startPoll
		var err error
		if !c.running() {
			if err = c.launch(ctx, a); err != nil {
				if failures++; failures == startAttempts || isFullDisk(err) {
					return fmt.Errorf("the private PostgreSQL did not start: %w", err)
				}
				pause = startRetry
			}
		}
		if err == nil {
			if err = a.login(ctx); err == nil {
				return nil
			}
			if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && !strings.HasPrefix(refusal.Code, "57P") {
				if !strings.HasPrefix(refusal.Code, "28") { // the password is not the cause
					return fmt.Errorf("the private PostgreSQL refused us (%s)", refusal.Message)
				}
				return fmt.Errorf("the private PostgreSQL refused us (%s): check that %s belongs to this data folder", refusal.Message, accessFile)
			}
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for the private PostgreSQL, whose log is %s: %w", filepath.Join(c.dir, logFile), ctx.Err())
		case <-time.After(pause):
		}
	}
}

func (c *cluster) launch(ctx context.Context, a access) error {
	claim, err := claimCluster(c.dir)
	if err != nil {
		return err
	}
	defer claim.Close()
	log := filepath.Join(c.dir, logFile)
	if info, err := os.Stat(log); err == nil && info.Size() > maxLog {
		_ = os.Rename(log, log+".old") // failing that, the log just grows
	}
	// PostgreSQL would trust a process id that something else has since taken.
	if err := os.Remove(c.pidFile()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := c.owner.take(c.dir); err != nil {
		return err
	}
	settings := fmt.Sprintf("-c listen_addresses=127.0.0.1 -c port=%d -c unix_socket_directories= -c max_connections=300", a.Port)
	if c.throwaway {
		settings += " -c fsync=off -c full_page_writes=off -c autovacuum=off -c wal_level=minimal -c max_wal_senders=0 -c log_checkpoints=off"
	}
	cmd := c.command(ctx, "pg_ctl", "start", "-D", c.dir, "-l", log, "-o", settings, "-w", "-s", "-t", strconv.Itoa(int(startTimeout.Seconds())))
	if claim != nil {
		cmd.ExtraFiles = []*os.File{claim}
	}
	// The server outlives pg_ctl, and stop misses one that has not yet written
	// its process id.
	cmd.Cancel = func() error {
		for end := time.Now().Add(pidWait); !c.running() && time.Now().Before(end); {
			time.Sleep(startPoll)
		}
		return cmd.Process.Kill()
	}
	if err := run(cmd); err != nil {
		logged, _ := os.ReadFile(log)
		return errors.Join(fmt.Errorf("%s (see %s)", errorLine(logged, err.Error()), log), probeDisk(c.dir))
	}
	return nil
}

func (c *cluster) stop(ctx context.Context) error {
	if !c.running() {
		return nil
	}
	if err := run(c.command(ctx, "pg_ctl", "stop", "-D", c.dir, "-m", "fast", "-w", "-s")); err != nil && c.running() {
		return fmt.Errorf("stop the private PostgreSQL: %w", err)
	}
	return nil
}

func (c *cluster) pidFile() string { return filepath.Join(c.dir, "postmaster.pid") }

// running reports whether the cluster's server process exists, ready or not.
func (c *cluster) running() bool {
	data, err := os.ReadFile(c.pidFile())
	if err != nil {
		return false
	}
	line, _, _ := strings.Cut(string(data), "\n")
	pid, err := strconv.Atoi(strings.TrimSpace(line))
	return err == nil && c.isServer(pid)
}

// command prepares one of PostgreSQL's programs to run as the cluster's owner.
func (c *cluster) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(c.bin, program), args...)
	cmd.Dir = filepath.Dir(c.dir)
	cmd.Env = append(os.Environ(), "LC_ALL=C") // we read the messages
	cmd.SysProcAttr = c.owner.attributes()
	cmd.WaitDelay = time.Second // on Windows the server inherits pg_ctl's output
	return cmd
}

func run(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s: %s", filepath.Base(cmd.Args[0]), errorLine(output, err.Error()))
	}
	return nil
}
