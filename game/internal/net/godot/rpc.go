package godot

import (
	"fmt"
	"math"
)

// The first byte of an RPC.
const (
	nodeSizeShift   = 4
	nodeSizeFull    = 2 // four bytes
	methodSizeShift = 6
	flagBare        = 0x80
)

// MaxBareHeader is the longest header that [Paths.AppendBareHeader] writes.
const MaxBareHeader = 5

// Args are the arguments of an RPC, not yet decoded. They alias the message.
type Args struct {
	data  []byte
	count uint8
	bare  bool
}

// Bytes returns the only argument if it is a PackedByteArray that is not empty,
// without allocating. The result aliases the message.
func (a Args) Bytes() ([]byte, bool) { return a.data, a.bare && len(a.data) > 0 }

// Size returns the arguments' length on the wire.
func (a Args) Size() int { return len(a.data) }

// Values decodes the arguments. They do not alias the message. A lone empty
// PackedByteArray from Godot cannot be told from no arguments.
func (a Args) Values() ([]any, error) {
	if b, ok := a.Bytes(); ok {
		return []any{append([]byte(nil), b...)}, nil
	}
	values, err := decodeValues(a.data)
	if err == nil && len(values) != int(a.count) {
		return nil, fmt.Errorf("%w: %d arguments where %d were promised", ErrMalformed, len(values), a.count)
	}
	return values, err
}

func (m *Message) parseRPC(r *reader, first byte, whole []byte) {
	nodeSize := first >> nodeSizeShift & 3
	if nodeSize > nodeSizeFull {
		r.fail("an RPC's node has no valid size")
	}
	m.ID = uint32(r.uint(1 << nodeSize))
	m.Method = int(r.uint(1 << (first >> methodSizeShift & 1)))
	if m.Args.bare = first&flagBare != 0; !m.Args.bare {
		m.Args.count = uint8(r.uint(1))
	}
	if m.ID&highBit == 0 {
		m.Args.data = r.rest()
		return
	}
	// The rest of the id says where the arguments stop and the path starts. One
	// that points backwards wraps around, and so is too long.
	m.Args.data = r.take(uint64(m.ID&^highBit) - uint64(len(whole)-len(r.b)))
	m.ID, m.Path = 0, r.cstr()
}

func appendRPCHeader(dst []byte, id uint32, method int, bare bool) []byte {
	var nodeSize byte
	switch {
	case id > math.MaxUint16:
		nodeSize = nodeSizeFull
	case id > math.MaxUint8:
		nodeSize = 1
	}
	methodSize := bit(method > math.MaxUint8)
	dst = append(dst, nodeSize<<nodeSizeShift|methodSize<<methodSizeShift|bit(bare)*flagBare)
	for i := range 1 << nodeSize {
		dst = append(dst, byte(id>>(8*i)))
	}
	if dst = append(dst, byte(method)); methodSize == 1 {
		dst = append(dst, byte(method>>8))
	}
	return dst
}

// RPCSize returns the bytes that a call takes on a confirmed node, at most.
func RPCSize(args []any) (int, error) {
	message, err := appendRPC(nil, math.MaxUint32, "", math.MaxUint16, args)
	return len(message), err
}

// appendRPC appends a call by path id or, given a path, in the full path form.
func appendRPC(dst []byte, id uint32, path string, method int, args []any) ([]byte, error) {
	if len(args) > math.MaxUint8 {
		return nil, fmt.Errorf("an RPC takes at most %d arguments", math.MaxUint8)
	}
	var lone []byte // an empty one must be counted, or it would look like no argument
	if len(args) == 1 {
		lone, _ = args[0].([]byte)
	}
	bare := len(args) == 0 || len(lone) > 0
	if path != "" {
		id = highBit
	}
	w := writer{b: appendRPCHeader(dst, id, method, bare)}
	if bare {
		w.b = append(w.b, lone...)
	} else {
		w.b = append(w.b, byte(len(args)))
		for _, arg := range args {
			w.compact(arg)
		}
	}
	if path != "" {
		le.PutUint32(w.b[len(dst)+1:], highBit|uint32(len(w.b)-len(dst)))
		w.b = append(append(w.b, path...), 0)
	}
	return w.b, w.err
}
