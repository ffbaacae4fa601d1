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
	"unicode/utf8"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	scriptFolder  = "scripts"
	maxScripts    = 1000
	maxScriptSize = 1 << 20
	// maxFolderDepth also ends a loop of symbolic links.
	maxFolderDepth = 16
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
	if _, err := fs.Stat(files, scriptFolder); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return appendFolder(nil, files, scriptFolder, 1)
}

// appendFolder follows symbolic links, as the rest of the content does.
func appendFolder(sources []source, files fs.FS, folder string, depth int) ([]source, error) {
	if depth > maxFolderDepth {
		return nil, fmt.Errorf("%s: folders are nested more than %d deep", folder, maxFolderDepth)
	}
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if strings.IndexAny(entry.Name(), ".#~") == 0 { // hidden, or an editor's
			continue
		}
		name := path.Join(folder, entry.Name())
		switch info, statErr := fs.Stat(files, name); {
		case statErr == nil && info.IsDir():
			sources, err = appendFolder(sources, files, name, depth+1)
		case !strings.EqualFold(path.Ext(name), ".lua"):
		case len(sources) == maxScripts:
			err = fmt.Errorf("%s: there are more than %d scripts", name, maxScripts)
		default:
			var text []byte
			text, err = readScript(files, name)
			sources = append(sources, source{name, text})
		}
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readScript returns a file as UTF-8 with Unix line ends.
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
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text = []byte(lineEnds.Replace(string(text)))
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s:%d: this is not UTF-8; save the file with that encoding", name, i+1)
		}
	}
	return text, nil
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
		// The scanner stops at the first byte of a character such as a curly quote.
		if len(syntax.Token) == 1 && syntax.Token[0] >= utf8.RuneSelf {
			line := bytes.Split(s.text, []byte("\n"))[syntax.Pos.Line-1]
			r, _ := utf8.DecodeRune(line[syntax.Pos.Column-1:])
			return nil, fmt.Errorf("%s:%d: %#U may stand only in text or a comment; use plain spaces, quotes and letters here", s.path, syntax.Pos.Line, r)
		}
		return nil, fmt.Errorf("%s:%d: %s near %.40q", s.path, syntax.Pos.Line, syntax.Message, syntax.Token)
	}
	if mistake, ok := errors.AsType[*glua.CompileError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", s.path, mistake.Line, mistake.Message)
	}
	return nil, fmt.Errorf("%s: %w", s.path, err)
}
