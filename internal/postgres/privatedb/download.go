package privatedb

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres"
)

const downloadVersion = embeddedpostgres.V17

func downloadDir(options Options) string { return filepath.Join(options.Dir, "binaries") }

// download fetches PostgreSQL into the data folder and returns its bin folder.
//
// The library offers downloading only as the first step of starting a server,
// and deletes any data directory that it dislikes. So it is given a throwaway
// folder, and a locale that stops it at initdb.
func download(ctx context.Context, options Options) (string, error) {
	const prefix = "download-"
	options.Log.Info("PostgreSQL is not installed; downloading it", "version", string(downloadVersion), "folder", downloadDir(options))
	removeLeftovers(options.Dir, prefix)
	staging, err := os.MkdirTemp(options.Dir, prefix)
	if err != nil {
		return "", fmt.Errorf("download PostgreSQL: %w", err)
	}
	defer os.RemoveAll(staging)
	unpacked := filepath.Join(staging, "unpacked")
	config := embeddedpostgres.DefaultConfig().
		Version(downloadVersion).
		Port(0).
		Locale("download-only").
		Logger(io.Discard).
		CachePath(filepath.Join(staging, "cache")).
		RuntimePath(filepath.Join(staging, "runtime")).
		DataPath(filepath.Join(staging, "data")).
		BinariesPath(unpacked)
	if options.Mirror != "" {
		config = config.BinaryRepositoryURL(options.Mirror)
	}

	// The library takes no context, so an interrupt abandons it.
	done := make(chan error, 1)
	go func() { done <- embeddedpostgres.NewDatabase(config).Start() }()
	select {
	case err = <-done:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if majorVersion(ctx, filepath.Join(unpacked, "bin"), owner{}) == 0 {
		return "", fmt.Errorf("PostgreSQL is not installed and downloading it failed (%w): install PostgreSQL, or set DATABASE_URL", err)
	}
	if err := os.Rename(unpacked, downloadDir(options)); err != nil {
		return "", fmt.Errorf("keep the downloaded PostgreSQL: %w", err)
	}
	return filepath.Join(downloadDir(options), "bin"), nil
}
