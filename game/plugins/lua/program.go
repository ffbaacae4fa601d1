package lua

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

const (
	scriptFolder  = "scripts"
	maxScripts    = 1000
	maxScriptSize = 1 << 20
)

// A source is the text of one script.
type source struct {
	path string
	text []byte
}

// A program is one version of all the scripts, compiled. Zones share it.
type program struct {
	version string
	paths   []string
	chunks  []*glua.FunctionProto
}

// readSources reads the scripts in order of path. A game need not have any.
func readSources(files fs.FS) ([]source, error) {
	var sources []source
	err := fs.WalkDir(files, scriptFolder, func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case name == scriptFolder && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case strings.IndexAny(base, ".#~") == 0: // hidden, or an editor's
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir() || !strings.EqualFold(path.Ext(base), ".lua"):
			return nil
		case len(sources) == maxScripts:
			return fmt.Errorf("%s: there are more than %d scripts", name, maxScripts)
		}
		text, err := readScript(files, name)
		sources = append(sources, source{name, text})
		return err
	})
	return sources, err
}

func readScript(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(file, maxScriptSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxScriptSize {
		return nil, fmt.Errorf("%s: a script has at most %d bytes", name, maxScriptSize)
	}
	return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n")), nil
}

// versionOf names a set of scripts, the same on every node that has them.
func versionOf(sources []source) string {
	sum := sha256.New()
	for _, s := range sources {
		_, _ = fmt.Fprintf(sum, "%q %d\n%s", s.path, len(s.text), s.text)
	}
	return hex.EncodeToString(sum.Sum(nil)[:4])
}

// compile's error starts with the file and line.
func compile(sources []source) (*program, error) {
	p := &program{version: versionOf(sources)}
	for _, s := range sources {
		chunk, err := s.compile()
		if err != nil {
			return nil, err
		}
		p.paths, p.chunks = append(p.paths, s.path), append(p.chunks, chunk)
	}
	return p, nil
}

func (s source) compile() (chunk *glua.FunctionProto, err error) {
	// The watcher calls this, and there a fault in the compiler would end the process.
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s: the compiler failed: %v", s.path, value)
		}
	}()
	statements, err := parse.Parse(bytes.NewReader(s.text), s.path)
	if err == nil {
		statements, err = rewrite(statements)
	}
	if err == nil {
		chunk, err = glua.Compile(statements, s.path)
	}
	if err == nil {
		return chunk, nil
	}

	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		if syntax.Pos.Line == parse.EOF {
			lastLine := 1 + bytes.Count(bytes.TrimRight(s.text, "\n"), []byte("\n"))
			return nil, fmt.Errorf("%s:%d: %s at the end of the file", s.path, lastLine, syntax.Message)
		}
		return nil, fmt.Errorf("%s:%d: %s near %.40q", s.path, syntax.Pos.Line, syntax.Message, syntax.Token)
	}
	if mistake, ok := errors.AsType[*glua.CompileError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", s.path, mistake.Line, mistake.Message)
	}
	return nil, fmt.Errorf("%s: %w", s.path, err)
}
