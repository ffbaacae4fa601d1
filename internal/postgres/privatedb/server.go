package privatedb

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockRetry = 20 * time.Millisecond

	// watchInterval is how often [Server.Serve] looks for a server that died.
	watchInterval = 2 * time.Second
	// diskInterval is how often it looks for a full disk.
	diskInterval = time.Minute
)

// Options say where and how to run the server.
type Options struct {
	// Dir is the data folder. It is created if it is missing.
	Dir string
	// BinDir, if set, is the only folder searched for initdb and pg_ctl.
	BinDir string
	// Mirror replaces the Maven repository that binaries are downloaded from.
	Mirror string
	// Throwaway gives up durability for speed, for tests.
	Throwaway bool
	Log       *slog.Logger
}

// A Server is one process's share of a running PostgreSQL.
type Server struct {
	options Options
	users   *flock.Flock
	access  access
	cluster *cluster
}

// Open returns once the server in options.Dir accepts connections, creating it
// first if the folder has none.
func Open(ctx context.Context, options Options) (*Server, error) {
	var err error
	if options.Dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, fmt.Errorf("find the data folder: %w", err)
	}
	if err := MakeDir(options.Dir); err != nil {
		return nil, err
	}
	s := &Server{options: options, users: flock.New(filepath.Join(options.Dir, "users.lock"))}
	defer returnFiles(options.Dir)
	if err := s.control(ctx, s.join); err != nil {
		return nil, explainFullDisk(options.Dir, err)
	}
	return s, nil
}

// Exists reports whether the data folder dir has a database in it.
func Exists(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, clusterDir))
	return err == nil
}

// MakeDir creates the data folder if it is missing. One that exists keeps its
// mode.
func MakeDir(dir string) error {
	mode := os.FileMode(0o700)
	if os.Geteuid() == 0 {
		mode = 0o711 // PostgreSQL's user has to pass through
	}
	if err := os.MkdirAll(dir, mode); err != nil {
		return fmt.Errorf("cannot create the data folder (%w): set WAYSTONE_DATA_DIR to a folder that you can write", err)
	}
	return nil
}

// URL returns the connection string, which holds the password.
func (s *Server) URL() string { return s.access.url() }

// Serve starts the server again whenever it dies, and says so when its disk is
// full, until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	for probed := (time.Time{}); ; {
		if time.Since(probed) > diskInterval {
			probed = time.Now()
			if probeDisk(s.options.Dir) != nil {
				s.options.Log.Error("the data folder's disk is full: free some space, or nothing new can be saved", "folder", s.options.Dir)
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(watchInterval):
		}
		if s.access.listening(ctx) {
			continue
		}
		s.options.Log.Warn("the private PostgreSQL has stopped; starting it again")
		err := s.control(ctx, func(ctx context.Context) error { return s.cluster.start(ctx, s.access) })
		if err != nil {
			return explainFullDisk(s.options.Dir, err)
		}
	}
}

// Close gives up this share, and stops the server if it was the last.
func (s *Server) Close() error {
	return s.control(context.Background(), s.leave)
}

// control runs change while no other process starts or stops the server.
func (s *Server) control(ctx context.Context, change func(context.Context) error) error {
	lock := flock.New(filepath.Join(s.options.Dir, "control.lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("cannot lock the data folder (%w): set WAYSTONE_DATA_DIR to a folder that you can write", err)
	}
	defer lock.Close()
	return change(ctx)
}

func (s *Server) join(ctx context.Context) error {
	first, err := s.alone()
	if err != nil {
		return err
	}
	if s.cluster, err = findCluster(ctx, s.options); err != nil {
		return err
	}
	if s.access, err = loadAccess(s.options.Dir, s.cluster.exists()); err != nil {
		return err
	}
	if !s.cluster.exists() {
		s.options.Log.Info("creating a private PostgreSQL", "folder", s.cluster.dir)
		if err := s.cluster.create(ctx, s.access); err != nil {
			return err
		}
	}
	// Others have the port in their pools, so only the first may change it.
	if first && !s.cluster.running() {
		if err := s.access.claimPort(s.options.Dir); err != nil {
			return err
		}
	}
	if err := s.cluster.start(ctx, s.access); err != nil {
		return errors.Join(err, s.leave(context.WithoutCancel(ctx)))
	}
	if err := s.users.RLock(); err != nil {
		return fmt.Errorf("lock the data folder: %w", err)
	}
	return nil
}

func (s *Server) leave(ctx context.Context) error {
	if err := s.users.Unlock(); err != nil {
		return fmt.Errorf("unlock the data folder: %w", err)
	}
	if last, err := s.alone(); err != nil || !last {
		return err
	}
	return s.cluster.stop(ctx)
}

// alone reports whether no process holds a share. The answer stays true while
// the control lock is held.
func (s *Server) alone() (bool, error) {
	alone, err := s.users.TryLock()
	if err == nil && alone {
		err = s.users.Unlock()
	}
	if err != nil {
		return false, fmt.Errorf("lock the data folder: %w", err)
	}
	return alone, nil
}
