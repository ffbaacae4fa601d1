package level

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// The format, and its limits.
const (
	Magic         = "WAYLEVEL"
	Version       = 1
	UnitsPerMetre = 1024

	MaxFileSize     = 256 << 20
	MaxTriangles    = 4_000_000
	MaxNavTriangles = 1_000_000
	MaxDoors        = 256

	maxCoordinate  = 1 << 24
	maxDescription = 4 << 20

	checksumAt = 12
	lengthsAt  = checksumAt + sha256.Size
	headerSize = lengthsAt + 4*len(sectionKinds)
)

// The reasons for refusing a file. Each error of [Parse] wraps one.
var (
	ErrNotLevel = errors.New("not a level file")
	ErrCutShort = errors.New("the level file is cut short")
	ErrDamaged  = errors.New("the level file is damaged")
	ErrTooLarge = errors.New("the level is too large")
	ErrNewer    = errors.New("the level file has a newer format")
)

// sectionKinds describes the sections, in the file's order.
var sectionKinds = [...]struct {
	entries    string
	size, most int
}{
	{"bytes of description", 1, maxDescription},
	{"vertices", 12, 3 * MaxTriangles},
	{"triangles", 16, MaxTriangles},
	{"index nodes", 32, 2 * MaxTriangles},
	{"navigation vertices", 12, 3 * MaxNavTriangles},
	{"navigation triangles", 12, MaxNavTriangles},
}

// ReadFile returns the bytes of a level file, for [Parse]. It refuses one that is
// too large without reading it.
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := checkSize(info.Size()); err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, MaxFileSize+1))
	return data.Bytes(), err
}

func checkSize(size int64) error {
	if size > MaxFileSize {
		return fmt.Errorf("%w: it has %d bytes, and the limit is %d MiB", ErrTooLarge, size, MaxFileSize>>20)
	}
	return nil
}

// Parse reads a level file. The level keeps no reference to data.
func Parse(data []byte) (*Level, error) {
	sections, err := split(data)
	if err != nil {
		return nil, err
	}
	l := &Level{Hash: hex.EncodeToString(data[checksumAt:lengthsAt])}
	if err := l.readDescription(sections[0]); err != nil {
		return nil, err
	}
	if err := l.readTriangles(sections[1], sections[2]); err != nil {
		return nil, err
	}
	if err := l.readIndex(sections[3]); err != nil {
		return nil, err
	}
	if err := l.readNavigation(sections[4], sections[5]); err != nil {
		return nil, err
	}
	l.grid = newGrid(l.Extent())
	return l, nil
}

// split checks the header and the checksum, and returns the sections.
func split(data []byte) (sections [len(sectionKinds)][]byte, err error) {
	if start := data[:min(len(data), len(Magic))]; !bytes.HasPrefix([]byte(Magic), start) {
		if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
			return sections, fmt.Errorf("%w: it is a Git LFS pointer, so run git lfs pull", ErrNotLevel)
		}
		return sections, fmt.Errorf("%w: bake the scene with the Waystone addon to make one", ErrNotLevel)
	}
	if len(data) >= checksumAt {
		switch version := binary.LittleEndian.Uint32(data[len(Magic):]); {
		case version > Version:
			return sections, fmt.Errorf("%w: it is version %d, and this Waystone reads up to %d, so upgrade it", ErrNewer, version, Version)
		case version == 0:
			return sections, damaged("its version is 0")
		}
	}
	if len(data) < headerSize {
		return sections, fmt.Errorf("%w: it has %d bytes, which is less than a header", ErrCutShort, len(data))
	}

	var ends [len(sections) + 1]int64
	ends[0] = int64(headerSize)
	for i, kind := range sectionKinds {
		length := int64(binary.LittleEndian.Uint32(data[lengthsAt+4*i:]))
		if count := length / int64(kind.size); count > int64(kind.most) {
			return sections, fmt.Errorf("%w: it has %d %s, and the limit is %d", ErrTooLarge, count, kind.entries, kind.most)
		}
		if length%int64(kind.size) != 0 {
			return sections, damaged("its %s take %d bytes, which is no multiple of %d", kind.entries, length, kind.size)
		}
		ends[i+1] = ends[i] + length
	}
	size, want := int64(len(data)), ends[len(sections)]
	if err := checkSize(max(size, want)); err != nil {
		return sections, err
	}
	switch {
	case size < want:
		return sections, fmt.Errorf("%w: it has %d of its %d bytes", ErrCutShort, size, want)
	case size > want:
		return sections, damaged("it has %d bytes, and its header says %d", size, want)
	case sha256.Sum256(data[lengthsAt:]) != [sha256.Size]byte(data[checksumAt:]):
		return sections, damaged("its checksum is wrong")
	}
	for i := range sections {
		sections[i] = data[ends[i]:ends[i+1]]
	}
	return sections, nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s; bake it again", ErrDamaged, fmt.Sprintf(format, args...))
}

func int32At(data []byte, i int) int32 { return int32(binary.LittleEndian.Uint32(data[4*i:])) }

func pointAt(data []byte, i int) Point {
	return Point{int32At(data, i), int32At(data, i+1), int32At(data, i+2)}
}

func (p *Point) check() error {
	if min(p[0], p[1], p[2]) < -maxCoordinate || max(p[0], p[1], p[2]) > maxCoordinate {
		at := p.Vec()
		return fmt.Errorf("%w: (%g, %g, %g) is over %d m from the origin along an axis",
			ErrTooLarge, at.X, at.Y, at.Z, maxCoordinate/UnitsPerMetre)
	}
	return nil
}

func readPoints(data []byte) ([]Point, error) {
	points := make([]Point, len(data)/12)
	for i := range points {
		points[i] = pointAt(data, 3*i)
		if err := points[i].check(); err != nil {
			return nil, err
		}
	}
	return points, nil
}

// within reports whether all three numbers are indexes of a slice of length n.
func within(corners [3]int32, n int) bool {
	return int64(max(uint32(corners[0]), uint32(corners[1]), uint32(corners[2]))) < int64(n)
}

func (l *Level) readTriangles(vertexData, data []byte) error {
	vertices, err := readPoints(vertexData)
	if err != nil {
		return err
	}
	l.Triangles = make([]Triangle, len(data)/16)
	for i := range l.Triangles {
		corners, shape := pointAt(data, 4*i), int32At(data, 4*i+3)
		if !within(corners, len(vertices)) || shape < 0 {
			return damaged("triangle %d has a vertex or a shape that does not exist", i)
		}
		l.Triangles[i] = Triangle{vertices[corners[0]], vertices[corners[1]], vertices[corners[2]], shape}
	}
	l.measureShapes()
	return nil
}

func (l *Level) measureShapes() {
	l.shapes = map[int32]*bounds{}
	var last *bounds
	for i := range l.Triangles {
		t := &l.Triangles[i]
		b := t.bounds()
		if i == 0 || t.Shape != l.Triangles[i-1].Shape {
			if last = l.shapes[t.Shape]; last == nil {
				last = new(b)
				l.shapes[t.Shape] = last
			}
		}
		for axis := range 3 {
			last.min[axis], last.max[axis] = min(last.min[axis], b.min[axis]), max(last.max[axis], b.max[axis])
		}
	}
	for i := range l.Doors {
		if b := l.shapes[int32(i)]; b != nil {
			l.Doors[i].Box = b.metres()
		}
	}
}

func (l *Level) readNavigation(vertexData, data []byte) error {
	vertices, err := readPoints(vertexData)
	if err != nil {
		return err
	}
	l.NavVertices = make([]geom.Vec, len(vertices))
	for i, p := range vertices {
		l.NavVertices[i] = p.Vec()
	}
	l.NavTriangles = make([][3]int32, len(data)/12)
	for i := range l.NavTriangles {
		l.NavTriangles[i] = pointAt(data, 3*i)
		if !within(l.NavTriangles[i], len(vertices)) {
			return damaged("navigation triangle %d has a vertex that does not exist", i)
		}
	}
	return nil
}
