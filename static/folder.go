package static

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

const (
	// maxCompressed is the largest file of which a compressed copy is kept in memory.
	maxCompressed = 256 << 20
	// writeTimeout is for each part of a file, so a slow line may take as long as it needs.
	writeTimeout = 45 * time.Second
)

// A Folder serves the files of the types that browsers use, except hidden ones. It
// notices when a file changes. It is safe for concurrent use.
type Folder struct {
	prefix string
	files  fs.FS

	mu      sync.Mutex
	digests map[string]*digest
}

// A digest is what takes reading a whole file to know.
type digest struct {
	size     int64
	modified time.Time

	mu      sync.Mutex
	version string // empty until the file has been read
	gzipped []byte // nil if the file is not worth compressing
}

// NewFolder returns a folder to be mounted under prefix, which ends in a slash.
func NewFolder(prefix string, files fs.FS) *Folder {
	return &Folder{prefix: prefix, files: files, digests: map[string]*digest{}}
}

// Check reads a file as its first request would. The error is [fs.ErrNotExist] for one
// that would not be served.
func (f *Folder) Check(name string) error {
	file, _, err := f.open(name)
	if err == nil {
		err = file.Close()
	}
	return err
}

// URL returns the address of a file. It changes with the file's content, so browsers
// may keep it for ever.
func (f *Folder) URL(name string) string {
	address := url.URL{Path: f.prefix + name}
	if file, d, err := f.open(name); err == nil {
		address.RawQuery = "v=" + d.version
		_ = file.Close() // it was only read
	}
	return address.String()
}

// Serve answers with the file at the request's path, or returns an error as [Folder.Check] does.
// Without the version from [Folder.URL], a browser keeps the file but asks if it has changed.
func (f *Folder) Serve(w http.ResponseWriter, r *http.Request) error {
	name := strings.TrimPrefix(r.URL.Path, f.prefix)
	file, d, err := f.open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	h := w.Header()
	h.Set("Content-Type", typeOf(name).contentType)
	h.Set("Vary", "Accept-Encoding")
	h.Set("ETag", `W/"`+d.version+`"`)
	h.Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == d.version {
		h.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	var body io.ReadSeeker = file
	if d.gzipped != nil && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		h.Set("Content-Encoding", "gzip")
		body = bytes.NewReader(d.gzipped)
	}
	http.ServeContent(patientWriter{w}, r, name, time.Time{}, body)
	return nil
}

type seekableFile interface {
	fs.File
	io.Seeker
}

// open returns a file, which the caller closes, and its digest.
func (f *Folder) open(name string) (seekableFile, *digest, error) {
	if typeOf(name).contentType == "" || !f.lists(name) {
		return nil, nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	opened, err := f.files.Open(name)
	if err != nil {
		return nil, nil, err
	}
	file, ok := opened.(seekableFile)
	info, err := opened.Stat()
	if err == nil && (!ok || !info.Mode().IsRegular()) {
		err = &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	var d *digest
	if err == nil {
		d = f.digestOf(name, info)
		err = d.fill(file, typeOf(name).compressible && info.Size() <= maxCompressed)
	}
	if err != nil {
		return nil, nil, errors.Join(err, opened.Close())
	}
	return file, d, nil
}

// lists reports whether the folder has a file under exactly this name, and not hidden. Windows
// and macOS open a file under many spellings, each of which would cost a compressed copy.
func (f *Folder) lists(name string) bool {
	f.mu.Lock()
	known := f.digests[name] != nil
	f.mu.Unlock()
	if known {
		return true
	} else if !fs.ValidPath(name) {
		return false
	}
	for ; name != "."; name = path.Dir(name) {
		base := path.Base(name)
		entries, _ := fs.ReadDir(f.files, path.Dir(name)) // what cannot be listed is not served
		if base[0] == '.' || !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == base }) {
			return false
		}
	}
	return true
}

func (f *Folder) digestOf(name string, info fs.FileInfo) *digest {
	f.mu.Lock()
	defer f.mu.Unlock()
	d := f.digests[name]
	if d == nil || d.size != info.Size() || !d.modified.Equal(info.ModTime()) {
		d = &digest{size: info.Size(), modified: info.ModTime()}
		f.digests[name] = d
	}
	return d
}

// fill reads the file, unless another request has. Its version comes from its bytes, so
// that every web process gives the same one.
func (d *digest) fill(file seekableFile, compress bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.version != "" {
		return nil
	}
	hash := sha256.New()
	var err error
	if compress {
		var out bytes.Buffer
		zipper := gzip.NewWriter(&out)
		_, err = io.Copy(io.MultiWriter(hash, zipper), file)
		err = errors.Join(err, zipper.Close())
		d.gzipped = bytes.Clone(out.Bytes()) // without the buffer's spare room
	} else {
		_, err = io.Copy(hash, file)
	}
	if err != nil {
		return err
	}
	d.version = fmt.Sprintf("%.6x", hash.Sum(nil))
	_, err = file.Seek(0, io.SeekStart)
	return err
}

type patientWriter struct{ http.ResponseWriter }

func (w patientWriter) Write(p []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(writeTimeout)) // else the server's own applies
	return w.ResponseWriter.Write(p)
}
