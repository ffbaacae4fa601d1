package godot

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

// hexBytes is written as hex in the recordings.
type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

func unhex(s string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(s, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

func readLines[T any](t testing.TB, name string) (lines []T) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		lines = append(lines, fromJSON[T](line))
	}
	return lines
}

func fromJSON[T any](data []byte) (v T) {
	if err := json.Unmarshal(data, &v); err != nil {
		panic(err)
	}
	return v
}

type recordedVariant struct {
	Description string
	Value       described
	Ordinary    hexBytes `json:"var_to_bytes"`
	Compact     hexBytes `json:"rpc_arg"`
}

// A described is a value as the recording's own JSON gives it.
type described struct {
	T, Key, Elem Type
	V            json.RawMessage
}

func convert[From, To any](data []byte, f func(From) To) []To {
	result := []To{}
	for _, item := range fromJSON[[]From](data) {
		result = append(result, f(item))
	}
	return result
}

func parseInt(s string) int64 {
	n, _ := strconv.ParseInt(s, 10, 64)
	return n
}

func (d described) value() any {
	element := ElementType{Type: d.Elem}
	if d.Elem == TypeObject {
		element = ElementType{Class: "EncodedObjectAsID"}
	}
	switch d.T {
	case TypeNil:
		return nil
	case TypeBool:
		return fromJSON[bool](d.V)
	case TypeInt:
		return parseInt(fromJSON[string](d.V))
	case TypeFloat:
		f, _ := strconv.ParseFloat(strings.Trim(string(d.V), `"`), 64)
		return f
	case TypeString:
		return fromJSON[string](d.V)
	case TypeStringName:
		return fromJSON[StringName](d.V)
	case TypeVector2:
		v := fromJSON[[2]float64](d.V)
		return Vector2{v[0], v[1]}
	case TypeVector3:
		v := fromJSON[[3]float64](d.V)
		return Vector3{v[0], v[1], v[2]}
	case TypeNodePath:
		names, subnames, _ := strings.Cut(fromJSON[string](d.V), ":")
		split := func(s string) []string {
			return strings.FieldsFunc(s, func(r rune) bool { return r == '/' || r == ':' })
		}
		return NodePath{split(names), split(subnames), strings.HasPrefix(names, "/")}
	case TypeRID:
		return RID(parseInt(fromJSON[string](d.V)))
	case TypeCallable:
		return Callable{}
	case TypeSignal:
		return Signal{}
	case TypeDictionary:
		entries := convert(d.V, func(pair [2]described) Entry { return Entry{pair[0].value(), pair[1].value()} })
		if d.Key != 0 || d.Elem != 0 {
			return TypedDictionary{ElementType{Type: d.Key}, element, entries}
		}
		return Dictionary(entries)
	case TypeArray:
		if d.Elem != 0 {
			return TypedArray{element, convert(d.V, described.value)}
		}
		return convert(d.V, described.value)
	case TypePackedByteArray:
		return convert(d.V, func(n int) byte { return byte(n) })
	case TypePackedInt32Array:
		return fromJSON[[]int32](d.V)
	case TypePackedInt64Array:
		return convert(d.V, parseInt)
	case TypePackedFloat32Array:
		return fromJSON[[]float32](d.V)
	case TypePackedFloat64Array:
		return fromJSON[[]float64](d.V)
	case TypePackedStringArray:
		return fromJSON[[]string](d.V)
	default:
		flat := strings.NewReplacer("[", "", "]", "").Replace(string(d.V))
		return Tuple{d.T, fromJSON[[]float64]([]byte("[" + flat + "]"))}
	}
}

// same compares by text as well, since NaN equals nothing.
func same(a, b any) bool {
	return reflect.DeepEqual(a, b) || fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b)
}

func encode(value any) ([]byte, error) {
	var w writer
	w.compact(value)
	return w.b, w.err
}

func TestEveryRecordedVariant(t *testing.T) {
	types := map[Type]bool{}
	for _, v := range readLines[recordedVariant](t, "variants") {
		types[v.Value.T] = true
		t.Run(v.Description, func(t *testing.T) {
			want := v.Value.value()
			r := reader{b: v.Ordinary}
			got := r.variant(0)
			if err := r.finish(); err != nil || !same(got, want) {
				t.Errorf("var_to_bytes decodes to %#v, %v; want %#v", got, err, want)
			}
			if values, err := decodeValues(v.Compact); err != nil || !same(values, []any{want}) {
				t.Errorf("the argument decodes to %#v, %v; want %#v", values, err, want)
			}

			var w writer
			w.variant(got, 0)
			compact, err := encode(got)
			if err != nil || !bytes.Equal(w.b, v.Ordinary) || !bytes.Equal(compact, v.Compact) {
				t.Errorf("encodes to %x and %x, %v; want %x and %x", w.b, compact, err, v.Ordinary, v.Compact)
			}
			for n := 1; n < len(v.Compact); n++ {
				if _, err := decodeValues(v.Compact[:n]); !errors.Is(err, ErrMalformed) {
					t.Errorf("its first %d bytes give %v", n, err)
				}
			}
		})
	}
	if len(types) != int(TypePackedVector4Array) { // every type but Object
		t.Errorf("the recording has %d types", len(types))
	}
}

func TestVariantsThatGodotCanSendButDidNot(t *testing.T) {
	for name, c := range map[string]struct {
		hex  string
		want any
	}{
		"double-precision Vector3":   {"09000100 9a9999999999b93f 0000000000000040 0000000000000000", Vector3{0.1, 2, 0}},
		"double-precision, packed":   {"23000100 01000000 9a9999999999b93f 0000000000000040", Tuple{TypePackedVector2Array, []float64{0.1, 2}}},
		"a colour stays narrow":      {"14000100 0000803f 00000000 00000000 0000803f", Tuple{TypeColor, []float64{1, 0, 0, 1}}},
		"bit 31 of an array's count": {"1c000000 01000080 00000000", []any{nil}},
		"bit 31 of a dictionary's":   {"1b000000 00000080", Dictionary{}},
		"typed by a script":          {"1c000300 04000000 612e6764 00000000", TypedArray{ElementType{Script: "a.gd"}, []any{}}},
	} {
		if got, err := decodeValues(unhex(c.hex)); err != nil || !same(got, []any{c.want}) {
			t.Errorf("%s: got %#v, %v", name, got, err)
		}
	}
}

func TestBadVariantsAreRefused(t *testing.T) {
	nest := func(depth int) string { return strings.Repeat("1c000000 01000000", depth) + "00000000" }
	if _, err := decodeValues(unhex(nest(maxDepth))); err != nil {
		t.Errorf("the deepest nest allowed gives %v", err)
	}
	for input, want := range map[string]string{
		"18000100 0100000000000000":           "objects are refused",
		"18000000 04000000 4e6f6465 00000000": "objects are refused",
		"27000000":                            "type 39 is unknown",
		"1c000100 ffff0000 00000000":          "type 65535 is unknown",
		"1c000000 ffffff7f":                   "too short",
		"1f000000 ffffffff":                   "too short",
		"26000000 ffffffff":                   "too short",
		"04000000 ffffffff":                   "ends too soon",
		"16000000 01000000 00000000 00000000": "Godot 2",
		nest(maxDepth + 1):                    "nest more than",
	} {
		if _, err := decodeValues(unhex(input)); !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v, want %q", input, err, want)
		}
	}
}

func TestEncodingMakesValuesSafeForGodot(t *testing.T) {
	for _, c := range []struct{ in, want any }{
		{"a\x00b\xffc", "a\uFFFDb\uFFFDc"},
		{[]string{"a\x00"}, []string{"a\uFFFD"}},
		{map[string]any{"b": 1, "a": true}, Dictionary{{"a", true}, {"b", int64(1)}}},
		{math.MinInt32, int64(math.MinInt32)},
		{int64(9007199254740993), int64(9007199254740993)},
	} {
		encoded, err := encode(c.in)
		if got, _ := decodeValues(encoded); err != nil || !same(got, []any{c.want}) {
			t.Errorf("%#v arrives as %#v, %v", c.in, got, err)
		}
	}

	endless := []any{nil, nil}
	endless[0], endless[1] = endless, endless
	for i, bad := range []any{endless, uint8(1), []any{struct{}{}}, Tuple{TypeVector2, []float64{1}}} {
		if _, err := encode(bad); err == nil {
			t.Errorf("bad value %d was encoded", i)
		}
	}
}

// FuzzVariants checks that whatever decodes also encodes, to bytes that are
// stable from then on.
func FuzzVariants(f *testing.F) {
	for _, v := range readLines[recordedVariant](f, "variants") {
		f.Add([]byte(v.Compact))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		values, _ := decodeValues(data)
		for _, value := range values {
			first, err := encode(value)
			if err != nil {
				t.Fatalf("%#v does not encode: %v", value, err)
			}
			again, err := decodeValues(first)
			if err != nil || len(again) != 1 {
				t.Fatalf("%x decodes to %#v, %v", first, again, err)
			}
			if second, _ := encode(again[0]); !bytes.Equal(first, second) {
				t.Fatalf("%x became %x", first, second)
			}
		}
	})
}
