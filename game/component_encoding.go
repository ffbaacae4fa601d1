package game

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file is the twin of the addon's component.gd, and docs/entities.md has the
// layout.

func appendValue(dst []byte, v reflect.Value) ([]byte, error) {
	switch v.Kind() {
	case reflect.Bool:
		if v.Bool() {
			return append(dst, 1), nil
		}
		return append(dst, 0), nil
	case reflect.Int64:
		return binary.AppendVarint(dst, v.Int()), nil
	case reflect.Float64:
		if !(math.Abs(v.Float()) <= math.MaxFloat32) {
			return nil, fmt.Errorf("%v is not a finite 32-bit number", v.Float())
		}
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v.Float()))), nil
	case reflect.String:
		if !utf8.ValidString(v.String()) || strings.ContainsRune(v.String(), 0) {
			return nil, errors.New("a text must be UTF-8 with no NUL")
		}
		return append(binary.AppendUvarint(dst, uint64(v.Len())), v.String()...), nil
	case reflect.Struct:
		return appendEach(dst, v.NumField(), v.Field)
	case reflect.Slice:
		return appendEach(binary.AppendUvarint(dst, uint64(v.Len())), v.Len(), v.Index)
	case reflect.Map:
		// In order, or an unchanged map would be sent again.
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		return appendEach(binary.AppendUvarint(dst, uint64(len(keys))), 2*len(keys), func(i int) reflect.Value {
			if i%2 == 0 {
				return keys[i/2]
			}
			return v.MapIndex(keys[i/2])
		})
	default:
		return nil, fmt.Errorf("a component cannot hold a %v", v.Type())
	}
}

func appendEach(dst []byte, count int, item func(int) reflect.Value) (_ []byte, err error) {
	for i := 0; i < count && err == nil; i++ {
		dst, err = appendValue(dst, item(i))
	}
	return dst, err
}

// decodeValue reports whether data is exactly one value. Nil is none, even for a
// component with no fields.
func decodeValue(data []byte, dst reflect.Value) bool {
	d := decoder{rest: data, ok: data != nil}
	d.value(dst)
	return d.ok && len(d.rest) == 0
}

type decoder struct {
	rest []byte
	ok   bool
}

func (d *decoder) value(dst reflect.Value) {
	if !d.ok {
		return
	}
	switch t := dst.Type(); t.Kind() {
	case reflect.Bool:
		dst.SetBool(d.take(1)[0] != 0)
	case reflect.Int64:
		n, size := binary.Varint(d.rest)
		d.skip(size)
		dst.SetInt(n)
	case reflect.Float64:
		dst.SetFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(d.take(4)))))
	case reflect.String:
		dst.SetString(string(d.take(d.count())))
	case reflect.Struct:
		for i := range dst.NumField() { //nolint:modernize // Fields would build a StructField for each
			d.value(dst.Field(i))
		}
	case reflect.Slice:
		count := d.count()
		dst.Grow(count)
		dst.SetLen(count)
		for i := range count {
			d.value(dst.Index(i))
		}
	case reflect.Map:
		dst.Set(reflect.MakeMap(t))
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		for range d.count() {
			d.value(key)
			d.value(item)
			dst.SetMapIndex(key, item)
		}
	default:
		d.ok = false
	}
}

// count reads how many things follow, each of which takes at least a byte.
func (d *decoder) count() int {
	n, size := binary.Uvarint(d.rest)
	if d.skip(size); !d.ok || n > uint64(len(d.rest)) {
		d.ok = false
		return 0
	}
	return int(n)
}

// skip passes a varint, whose size is not positive if it is malformed.
func (d *decoder) skip(size int) {
	d.ok = d.ok && size > 0
	d.rest = d.rest[max(size, 0):]
}

func (d *decoder) take(n int) []byte {
	if n > len(d.rest) {
		d.ok = false
		return make([]byte, n)
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}
