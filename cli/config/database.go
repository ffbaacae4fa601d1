package config

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// URL returns DatabaseURL with DatabasePassword added to it.
func (d Database) URL() string {
	switch {
	case d.DatabasePassword == "":
		return d.DatabaseURL
	case !strings.Contains(d.DatabaseURL, "://"):
		return d.DatabaseURL + " password='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(d.DatabasePassword) + "'"
	}
	separator := "?"
	if strings.Contains(d.DatabaseURL, "?") {
		separator = "&"
	}
	// In PostgreSQL's URLs a plus sign is not a space.
	return d.DatabaseURL + separator + "password=" + strings.ReplaceAll(url.QueryEscape(d.DatabasePassword), "+", "%20")
}

// Folder returns DataDir, or else the current user's default.
func (d Database) Folder() (string, error) {
	if d.DataDir != "" {
		return d.DataDir, nil
	}
	// PostgreSQL will not run as root, and no other user can enter root's home.
	if os.Geteuid() == 0 {
		return "/var/lib/waystone", nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("there is no home folder to keep data in (%w): set WAYSTONE_DATA_DIR", err)
	}
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LocalAppData"), home), "Waystone"), nil
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "Waystone"), nil
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "waystone"), nil
}
