package config

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

const prefix = "WAYSTONE_"

// An Environment remembers where the process's variables came from and which
// of them something has a use for.
type Environment struct {
	lines map[string]int // in .env
	known map[string]bool
}

// LoadEnvironment adds the variables of the .env file at path, if there is one,
// to those of the process that are not set. It then tidies Waystone's own, and
// unsets those that are empty.
func LoadEnvironment(path string) (*Environment, error) {
	e := &Environment{lines: make(map[string]int), known: make(map[string]bool)}
	// Docker's --env-file and Windows' set pass quotes and line ends through.
	for _, name := range ownVariables() {
		if value := os.Getenv(name); name != "DATABASE_PASSWORD" {
			if err := os.Setenv(name, unquote(trim(value))); err != nil {
				return nil, fmt.Errorf("set %s: %w", name, err)
			}
		}
	}
	if err := e.load(path); err != nil {
		return nil, err
	}
	for _, name := range ownVariables() {
		if os.Getenv(name) == "" {
			os.Unsetenv(name)
		}
	}
	return e, nil
}

func (e *Environment) load(path string) error {
	// Under sudo -u the working folder may be closed to us. And a folder of
	// this name is someone's Python environment.
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("read settings: %w", err)
	}
	assignments, err := parseDotenv(data)
	if err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	for _, a := range assignments {
		if _, set := os.LookupEnv(a.name); set && e.lines[a.name] == 0 {
			continue
		}
		if err := os.Setenv(a.name, a.value); err != nil {
			return fmt.Errorf("%s line %d: %w", path, a.line, err)
		}
		e.lines[a.name] = a.line
	}
	return nil
}

// Setting returns the value of the variable called name, and notes that it has
// a use. It is for start-up, and not safe for concurrent use.
func (e *Environment) Setting(name string) string {
	e.known[name] = true
	return os.Getenv(name)
}

// Unknown lists the variables that look like Waystone's but that nothing has
// asked for with [Environment.Setting].
func (e *Environment) Unknown() []string {
	return slices.DeleteFunc(ownVariables(), func(name string) bool {
		upper := strings.ToUpper(name)
		return e.known[name] || (!strings.HasPrefix(upper, prefix) && !e.known[upper])
	})
}

// Locate adds to err the line of .env that set a variable which err names.
func (e *Environment) Locate(err error) error {
	words := strings.FieldsFunc(err.Error(), func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') })
	for _, word := range words {
		if line := e.lines[word]; line > 0 && os.Getenv(word) != "" {
			return fmt.Errorf("%w (%s is set in .env line %d)", err, word, line)
		}
	}
	return err
}

func ownVariables() []string {
	var names []string
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if upper := strings.ToUpper(name); strings.HasPrefix(upper, prefix) || strings.HasPrefix(upper, "DATABASE_") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func unquote(value string) string {
	if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0] {
		return value[1 : len(value)-1]
	}
	return value
}
