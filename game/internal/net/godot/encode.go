package godot

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A writer appends Variants, and remembers the first that it could not.
type writer struct {
	b   []byte
	err error
}

func (w *writer) u32(n uint32)  { w.b = le.AppendUint32(w.b, n) }
func (w *writer) u64(n uint64)  { w.b = le.AppendUint64(w.b, n) }
func (w *writer) f32(f float64) { w.u32(math.Float32bits(float32(f))) }

// counted writes a header and a count.
func (w *writer) counted(t Type, n int) {
	w.u32(uint32(t))
	w.u32(uint32(n))
}

func padded[T string | []byte](w *writer, data T) {
	w.u32(uint32(len(data)))
	w.b = append(w.b, data...)
	w.b = append(w.b, "\x00\x00\x00"[:-len(data)&3]...)
}

// text replaces what Godot cannot take: invalid UTF-8 would make the whole
// string null, and a NUL would cut it short.
func text(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

func (w *writer) str(s string) { padded(w, text(s)) }

// compact writes a Variant in the form used at the top level of a message.
func (w *writer) compact(value any) {
	switch v := value.(type) {
	case bool:
		b := byte(TypeBool)
		if v {
			b |= compactTrue
		}
		w.b = append(w.b, b)
	case int:
		w.compact(int64(v))
	case int64:
		var log byte // of the size in bytes
		for log < 3 && v>>(8<<log-1) != v>>63 {
			log++
		}
		w.b = append(w.b, byte(TypeInt)|log<<compactSizeBits)
		w.b = le.AppendUint64(w.b, uint64(v))[:len(w.b)+1<<log]
	default:
		w.variant(value, 0)
	}
}

// variant writes a Variant in the form of var_to_bytes.
func (w *writer) variant(value any, depth int) {
	switch v := value.(type) {
	case nil:
		w.u32(uint32(TypeNil))
	case bool:
		w.u32(uint32(TypeBool))
		w.u32(uint32(bit(v)))
	case int:
		w.int(int64(v))
	case int64:
		w.int(v)
	case float64:
		w.float(v)
	case string:
		w.u32(uint32(TypeString))
		w.str(v)
	case StringName:
		w.u32(uint32(TypeStringName))
		w.str(string(v))
	case Vector2:
		w.tuple(Tuple{TypeVector2, []float64{v.X, v.Y}})
	case Vector3:
		w.tuple(Tuple{TypeVector3, []float64{v.X, v.Y, v.Z}})
	case Tuple:
		w.tuple(v)
	case NodePath:
		w.nodePath(v)
	case RID:
		w.u32(uint32(TypeRID))
		w.u64(uint64(v))
	case Callable:
		w.u32(uint32(TypeCallable))
	case Signal:
		w.u32(uint32(TypeSignal))
		w.str(v.Name)
		w.u64(v.Object)
	case []any:
		w.array(TypedArray{Values: v}, depth+1)
	case TypedArray:
		w.array(v, depth+1)
	case Dictionary:
		w.dictionary(TypedDictionary{Entries: v}, depth+1)
	case TypedDictionary:
		w.dictionary(v, depth+1)
	case map[string]any:
		keys, entries := slices.AppendSeq(make([]string, 0, 8), maps.Keys(v)), make(Dictionary, 0, len(v))
		slices.Sort(keys)
		for _, key := range keys {
			entries = append(entries, Entry{key, v[key]})
		}
		w.dictionary(TypedDictionary{Entries: entries}, depth+1)
	default:
		w.packed(value)
	}
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

func (w *writer) int(n int64) {
	if n == int64(int32(n)) {
		w.u32(uint32(TypeInt))
		w.u32(uint32(n))
		return
	}
	w.u32(uint32(TypeInt) | flagWide)
	w.u64(uint64(n))
}

func (w *writer) float(f float64) {
	if f == float64(float32(f)) {
		w.u32(uint32(TypeFloat))
		w.f32(f)
		return
	}
	w.u32(uint32(TypeFloat) | flagWide)
	w.u64(math.Float64bits(f))
}

func (w *writer) tuple(t Tuple) {
	s, ok := shapes[t.Type]
	switch {
	case ok && s.packed && len(t.Numbers)%s.size == 0:
		w.counted(t.Type, len(t.Numbers)/s.size)
	case ok && len(t.Numbers) == s.size:
		w.u32(uint32(t.Type))
	default:
		w.err = fmt.Errorf("%d numbers do not make a Variant of type %d", len(t.Numbers), t.Type)
		return
	}
	for _, n := range t.Numbers {
		if s.integer {
			w.u32(uint32(int32(n)))
		} else {
			w.f32(n)
		}
	}
}

func (w *writer) nodePath(p NodePath) {
	w.u32(uint32(TypeNodePath))
	w.u32(uint32(len(p.Names)) | highBit)
	w.u32(uint32(len(p.Subnames)))
	w.u32(uint32(bit(p.Absolute)))
	for _, name := range slices.Concat(p.Names, p.Subnames) {
		w.str(name)
	}
}

func (w *writer) packed(value any) {
	switch v := value.(type) {
	case []byte:
		w.u32(uint32(TypePackedByteArray))
		padded(w, v)
	case []int32:
		packedArray(w, TypePackedInt32Array, v, func(n int32) { w.u32(uint32(n)) })
	case []int64:
		packedArray(w, TypePackedInt64Array, v, func(n int64) { w.u64(uint64(n)) })
	case []float32:
		packedArray(w, TypePackedFloat32Array, v, func(f float32) { w.u32(math.Float32bits(f)) })
	case []float64:
		packedArray(w, TypePackedFloat64Array, v, func(f float64) { w.u64(math.Float64bits(f)) })
	case []string:
		packedArray(w, TypePackedStringArray, v, func(s string) { padded(w, text(s)+"\x00") })
	default:
		w.err = fmt.Errorf("a Go %T cannot be sent to Godot", value)
	}
}

func packedArray[T any](w *writer, t Type, items []T, item func(T)) {
	w.counted(t, len(items))
	for _, v := range items {
		item(v)
	}
}

func (w *writer) array(a TypedArray, depth int) {
	if !w.open(uint32(TypeArray), depth, len(a.Values), a.Element) {
		return
	}
	for _, v := range a.Values {
		w.variant(v, depth)
	}
}

func (w *writer) dictionary(d TypedDictionary, depth int) {
	if !w.open(uint32(TypeDictionary), depth, len(d.Entries), d.Key, d.Value) {
		return
	}
	for _, e := range d.Entries {
		w.variant(e.Key, depth)
		w.variant(e.Value, depth)
	}
}

// open writes what comes before a container's contents, and reports whether to
// go on. Stopping at the first error is what ends a container that holds itself.
func (w *writer) open(header uint32, depth, count int, types ...ElementType) bool {
	if depth > maxDepth {
		w.err = fmt.Errorf("containers nest more than %d deep", maxDepth)
	}
	if w.err != nil {
		return false
	}
	start := len(w.b)
	w.u32(0)
	for i, t := range types {
		header |= w.elementType(t) << (firstTypeShift + 2*i)
	}
	le.PutUint32(w.b[start:], header)
	w.u32(uint32(count))
	return true
}

func (w *writer) elementType(t ElementType) uint32 {
	switch {
	case t.Script != "":
		w.str(t.Script)
		return typedScript
	case t.Class != "":
		w.str(t.Class)
		return typedClass
	case t.Type != TypeNil:
		w.u32(uint32(t.Type))
		return typedBuiltin
	}
	return untyped
}
