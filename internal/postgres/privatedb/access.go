package privatedb

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/waystone-mmo/waystone/internal/atomicfile"
)

const (
	accessFile   = "database.json"
	superuser    = "waystone"
	probeTimeout = 3 * time.Second
)

// access is what it takes to connect to the server.
type access struct {
	Port     int    `json:"port"`
	Password string `json:"password"`
}

// loadAccess reads the access file, or writes one for a cluster that is about
// to be created.
func loadAccess(dir string, clusterExists bool) (access, error) {
	path := filepath.Join(dir, accessFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !clusterExists {
		a := access{Password: rand.Text()}
		return a, a.save(dir)
	}
	var a access
	if err == nil && (json.Unmarshal(data, &a) != nil || a.Password == "") {
		err = fmt.Errorf("%s is damaged", path)
	}
	if err != nil {
		return access{}, fmt.Errorf("cannot read the private database's password (%w): put the file back, or restore a backup into a new data folder", err)
	}
	return a, nil
}

func (a *access) save(dir string) error {
	return atomicfile.Write(filepath.Join(dir, accessFile), func(file *os.File) error {
		return json.NewEncoder(file).Encode(a)
	})
}

// claimPort keeps the last port if it is still free, which spares a write on a
// disk that may be full, and otherwise picks and saves another.
func (a *access) claimPort(dir string) error {
	listener, err := net.Listen("tcp", a.addr())
	if err != nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return fmt.Errorf("find a port for the private database: %w", err)
		}
	}
	defer listener.Close()
	if port := listener.Addr().(*net.TCPAddr).Port; port != a.Port {
		a.Port = port
		return a.save(dir)
	}
	return nil
}

func (a *access) addr() string { return "127.0.0.1:" + strconv.Itoa(a.Port) }

func (a *access) url() string {
	return fmt.Sprintf("postgres://%s:%s@%s/postgres?sslmode=disable", superuser, a.Password, a.addr())
}

// listening reports whether anything has the port open.
func (a *access) listening(ctx context.Context) bool {
	dialer := net.Dialer{Timeout: probeTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", a.addr())
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// login returns nil if the server lets us in.
func (a *access) login(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	conn, err := pgconn.Connect(ctx, a.url())
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}
