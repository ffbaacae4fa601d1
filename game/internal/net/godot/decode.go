package godot

import (
	"bytes"
	"math"
	"strings"
)

// decodeValues reads compact Variants to the end of b. They do not alias b.
func decodeValues(b []byte) ([]any, error) {
	r := reader{b: b}
	var values []any
	for len(r.b) > 0 {
		values = append(values, r.compact())
	}
	if r.err != nil {
		return nil, r.err
	}
	return values, nil
}

// compact reads a Variant in the form used at the top level of a message.
func (r *reader) compact() any {
	if len(r.b) > 0 {
		switch Type(r.b[0] & compactTypeMask) {
		case TypeBool:
			return r.uint(1)&compactTrue != 0
		case TypeInt:
			return r.int(1 << (r.uint(1) >> compactSizeBits))
		default:
		}
	}
	return r.variant(0)
}

// variant reads a Variant in the form of var_to_bytes.
func (r *reader) variant(depth int) any {
	header := r.u32()
	size := uint64(4)
	if header&flagWide != 0 {
		size = 8
	}
	switch t := Type(header); t {
	case TypeNil:
		return nil
	case TypeBool:
		return r.u32() != 0
	case TypeInt:
		return r.int(size)
	case TypeFloat:
		return r.float(size)
	case TypeString:
		return r.str()
	case TypeStringName:
		return StringName(r.str())
	case TypeVector2:
		return Vector2{r.float(size), r.float(size)}
	case TypeVector3:
		return Vector3{r.float(size), r.float(size), r.float(size)}
	case TypeNodePath:
		return r.nodePath()
	case TypeRID:
		return RID(r.uint(8))
	case TypeCallable:
		return Callable{}
	case TypeSignal:
		return Signal{r.str(), r.uint(8)}
	case TypeObject:
		r.fail("objects are refused")
		return nil
	case TypeArray, TypeDictionary:
		return r.container(header, depth+1)
	default:
		if s, ok := shapes[t]; ok {
			return Tuple{t, r.numbers(s, size)}
		}
		return r.packed(t)
	}
}

func (r *reader) float(size uint64) float64 {
	if size == 8 {
		return math.Float64frombits(r.uint(8))
	}
	return float64(math.Float32frombits(r.u32()))
}

func (r *reader) numbers(s shape, size uint64) []float64 {
	if s.integer || s.narrow {
		size = 4
	}
	n := s.size
	if s.packed {
		n *= r.fits(r.u32(), s.size*int(size))
	}
	return list(n, func() float64 {
		if s.integer {
			return float64(r.int(size))
		}
		return r.float(size)
	})
}

func (r *reader) packed(t Type) any {
	switch t {
	case TypePackedByteArray:
		return bytes.Clone(r.padded())
	case TypePackedInt32Array:
		return list(r.fits(r.u32(), 4), func() int32 { return int32(r.u32()) })
	case TypePackedInt64Array:
		return list(r.fits(r.u32(), 8), func() int64 { return r.int(8) })
	case TypePackedFloat32Array:
		return list(r.fits(r.u32(), 4), func() float32 { return math.Float32frombits(r.u32()) })
	case TypePackedFloat64Array:
		return list(r.fits(r.u32(), 8), func() float64 { return r.float(8) })
	case TypePackedStringArray:
		return list(r.fits(r.u32(), 4), func() string { return strings.TrimSuffix(r.str(), "\x00") })
	default:
		r.fail("Variant type %d is unknown", t)
		return nil
	}
}

func (r *reader) nodePath() NodePath {
	names, subnames, flags := r.u32(), r.u32(), r.u32()
	if names&highBit == 0 {
		r.fail("a NodePath is in the format of Godot 2")
	}
	return NodePath{
		Names:    list(r.fits(names&^highBit, 4), r.str),
		Subnames: list(r.fits(subnames, 4), r.str),
		Absolute: flags&1 != 0,
	}
}

func (r *reader) container(header uint32, depth int) any {
	if depth > maxDepth {
		r.fail("containers nest more than %d deep", maxDepth)
		return nil
	}
	// Containers grow as they are read. Sized by their counts, each level of a
	// nest could claim all the bytes that are left.
	first := r.elementType(header >> firstTypeShift)
	if Type(header) == TypeArray {
		values := []any{}
		for n := r.fits(r.u32()&^highBit, 4); n > 0 && r.err == nil; n-- {
			values = append(values, r.variant(depth))
		}
		if first == (ElementType{}) {
			return values
		}
		return TypedArray{first, values}
	}
	second := r.elementType(header >> secondTypeShift)
	entries := Dictionary{}
	for n := r.fits(r.u32()&^highBit, 8); n > 0 && r.err == nil; n-- {
		entries = append(entries, Entry{r.variant(depth), r.variant(depth)})
	}
	if first == (ElementType{}) && second == (ElementType{}) {
		return entries
	}
	return TypedDictionary{first, second, entries}
}

func (r *reader) elementType(bits uint32) ElementType {
	switch bits & 3 {
	case typedBuiltin:
		t := r.u32()
		if t > uint32(TypePackedVector4Array) {
			r.fail("Variant type %d is unknown", t)
		}
		return ElementType{Type: Type(t)}
	case typedClass:
		return ElementType{Class: r.str()}
	case typedScript:
		return ElementType{Script: r.str()}
	}
	return ElementType{}
}
