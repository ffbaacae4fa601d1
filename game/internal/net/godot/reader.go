package godot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

var le = binary.LittleEndian

// ErrMalformed is wrapped by every error about bytes that were received.
var ErrMalformed = errors.New("malformed Godot message")

// A reader consumes bytes. After its first failure it returns only zeros, so a
// caller checks err once, at the end.
type reader struct {
	b   []byte
	err error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.b, r.err = nil, fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
	}
}

// finish fails unless every byte was read.
func (r *reader) finish() error {
	if len(r.b) > 0 {
		r.fail("%d bytes are left over", len(r.b))
	}
	return r.err
}

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.b)) {
		r.fail("it ends too soon")
		return nil
	}
	b := r.b[:n:n]
	r.b = r.b[n:]
	return b
}

func (r *reader) rest() []byte { return r.take(uint64(len(r.b))) }

// uint reads a little-endian number of size bytes.
func (r *reader) uint(size uint64) (n uint64) {
	for i, b := range r.take(size) {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func (r *reader) int(size uint64) int64 {
	unused := 64 - 8*size
	return int64(r.uint(size)<<unused) >> unused
}

func (r *reader) u32() uint32 { return uint32(r.uint(4)) }

// fits returns n if n items of at least size bytes can follow. That keeps what
// is allocated in proportion to what was sent.
func (r *reader) fits(n uint32, size int) int {
	if uint64(n)*uint64(size) > uint64(len(r.b)) {
		r.fail("it counts %d items but is too short for them", n)
		return 0
	}
	return int(n)
}

// padded reads a length, that many bytes, and padding to a multiple of four.
func (r *reader) padded() []byte {
	n := uint64(r.u32())
	b := r.take(n)
	r.take(-n & 3)
	return b
}

func (r *reader) str() string { return string(r.padded()) }

// cstr reads text that ends with a NUL.
func (r *reader) cstr() []byte {
	n := bytes.IndexByte(r.b, 0)
	if n < 0 {
		r.fail("text has no end")
		return nil
	}
	return r.take(uint64(n) + 1)[:n]
}

// list reads n items.
func list[T any](n int, item func() T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item()
	}
	return items
}
