package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A PluginMigration is one step of a plugin's schema.
type PluginMigration struct {
	Plugin  string `json:"plugin"`
	Version int64  `json:"version"`
	SQL     string `json:"sql"`
}

func (m PluginMigration) String() string {
	return fmt.Sprintf("migration %d of plugin %s", m.Version, m.Plugin)
}

var (
	migrationNumber = regexp.MustCompile(`^[0-9]+`)
	downPart        = regexp.MustCompile(`(?ims)^--\s*\+goose\s+down\b.*`)
	// comment also matches a string, so that "--" within one is not taken for a comment.
	comment            = regexp.MustCompile(`(?s)'[^']*'|--[^\n]*|/\*.*?\*/`)
	transactionControl = regexp.MustCompile(`(?i)(^|;)\s*(BEGIN|START|COMMIT|ROLLBACK)(\s+(TRANSACTION|WORK))?\s*(;|$)`)
	publicSchema       = regexp.MustCompile(`(?i)(^|[\s(,])"?public"?\.["\w]`)
)

// ReadPluginMigrations returns the .sql files in any folder of files, by version.
func ReadPluginMigrations(plugin string, files fs.FS) (steps []PluginMigration, err error) {
	paths := map[int64]string{}
	err = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if name := strings.ToLower(entry.Name()); name[0] == '.' || !strings.HasSuffix(name, ".sql") || strings.HasSuffix(name, ".down.sql") {
			return nil
		}
		version, err := strconv.ParseInt(migrationNumber.FindString(entry.Name()), 10, 64)
		if err != nil {
			return fmt.Errorf("%s must begin with its number, as in 0001_tables.sql", path)
		}
		if other, taken := paths[version]; taken {
			return fmt.Errorf("%s and %s have the same number", other, path)
		}
		paths[version] = path
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		sql, err := parseMigration(string(text))
		if err != nil {
			return fmt.Errorf("%s %w", path, err)
		}
		steps = append(steps, PluginMigration{plugin, version, sql})
		return nil
	})
	if err == nil && len(steps) == 0 {
		err = errors.New("there is no .sql file")
	}
	if err != nil {
		return nil, fmt.Errorf("the migrations of plugin %s: %w", plugin, err)
	}
	slices.SortFunc(steps, func(a, b PluginMigration) int { return cmp.Compare(a.Version, b.Version) })
	return steps, nil
}

// parseMigration returns the SQL of a file. Its error continues the file's name.
func parseMigration(text string) (string, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", errors.New("must be saved as UTF-8")
	}
	sql := downPart.ReplaceAllString(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "")
	switch code := comment.ReplaceAllString(sql, " "); {
	case transactionControl.MatchString(code):
		return "", errors.New("must not have BEGIN or COMMIT: each file runs in a transaction already")
	case publicSchema.MatchString(code):
		return "", errors.New(`must not name the schema "public": a restore runs the file in another`)
	}
	return sql, nil
}

// sameSQL reports whether a and b differ only in comments and spacing.
func sameSQL(a, b string) bool {
	bare := func(sql string) string {
		return strings.Join(strings.Fields(comment.ReplaceAllStringFunc(sql, func(match string) string {
			if match[0] == '\'' {
				return match
			}
			return ""
		})), "")
	}
	return bare(a) == bare(b)
}
