package testdb

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/postgres/privatedb"
)

const (
	keeperVariable = "DBTEST_KEEPER"
	// linger lets the next package's tests find the server still running.
	linger = 5 * time.Second
	// abandoned is the age at which a database is taken to belong to a test
	// that was killed.
	abandoned = 6 * time.Hour
)

// A test binary has no hook that runs at its end, least of all after a panic or
// a timeout. So its share of the server is held by a second copy of itself,
// the keeper, which lets go when its standard input closes.
func init() {
	if os.Getenv(keeperVariable) != "" {
		keep()
		os.Exit(0)
	}
}

func keep() {
	signal.Ignore(os.Interrupt, syscall.SIGPIPE)
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("waystone-test-%d", os.Getuid()))
	s, err := privatedb.Open(context.Background(), privatedb.Options{Dir: dir, Throwaway: true, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		fmt.Printf("%q\n", err)
		return
	}
	defer s.Close()
	fmt.Println(s.URL())
	_, _ = io.Copy(io.Discard, os.Stdin) // any end will do
	time.Sleep(linger)
}

type server struct {
	url  string
	pool *pgxpool.Pool
	// leash is the keeper's input, which must stay open and so reachable.
	leash io.Closer
}

var shared = sync.OnceValues(func() (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	keeper := exec.Command(self)
	keeper.Env = append(os.Environ(), keeperVariable+"=1")
	leash, inErr := keeper.StdinPipe()
	output, outErr := keeper.StdoutPipe()
	if err := errors.Join(inErr, outErr, keeper.Start()); err != nil {
		return nil, err
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	if !strings.HasPrefix(line, "postgres://") {
		return nil, fmt.Errorf("start PostgreSQL: %s", line)
	}
	s := &server{url: strings.TrimSpace(line), leash: leash}
	ctx := postgres.WithoutTimeout(context.Background())
	if s.pool, err = postgres.Connect(ctx, s.url+"&pool_max_conns=16"); err != nil {
		return nil, err
	}
	return s, s.sweep(ctx)
})

func (s *server) urlOf(database string) string {
	return strings.Replace(s.url, "/postgres?", "/"+database+"?", 1)
}

// sweep drops abandoned databases, whose names begin with when they were made.
func (s *server) sweep(ctx context.Context) error {
	cutoff := fmt.Sprintf("test_%d", time.Now().Add(-abandoned).Unix())
	rows, _ := s.pool.Query(ctx, `SELECT datname FROM pg_database WHERE datname LIKE 'test\_%' AND datname < $1`, cutoff)
	names, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, name := range names {
		_, dropErr := s.pool.Exec(ctx, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
		err = errors.Join(err, dropErr)
	}
	return err
}
