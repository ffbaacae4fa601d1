package content

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

var (
	idPattern    = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	colorPattern = regexp.MustCompile(`^#[0-9a-f]{6}$`)
)

// decode stores n in dst under f's rules, and reports what does not fit.
func (s *Set) decode(n *node, path string, f field, dst reflect.Value) {
	if dst.Type() == placeType {
		s.decodePlace(n, path, dst.Addr().Interface().(*game.Place))
		return
	}
	switch dst.Kind() {
	case reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		s.decode(n, path, f, dst.Elem())
	case reflect.Struct, reflect.Map:
		switch {
		case n.table == nil:
			s.report(n, path, "must be a table, not %s", n.describe())
		case dst.Kind() == reflect.Struct:
			s.decodeStruct(n, path, f.shared, dst)
		default:
			s.decodeMap(n, path, f, dst)
		}
	case reflect.Slice, reflect.Array:
		s.decodeList(n, path, f, dst)
	case reflect.Interface:
		s.decodeFree(n, path, dst)
	default:
		if cause := decodeScalar(n, f, dst); cause != "" {
			s.report(n, path, "%s", cause)
		} else if f.ref != "" && dst.Kind() == reflect.String {
			s.references = append(s.references, reference{n, path, f.ref, dst.String()})
		}
	}
}

func (s *Set) decodeStruct(n *node, path string, shared bool, dst reflect.Value) {
	var keys []string
	for _, f := range fieldsOf(dst.Type()) {
		keys = append(keys, f.key)
		inner, value := path+"."+f.key, dst.Field(f.index)
		switch child := n.table[f.key]; {
		case child != nil:
			s.decode(child, inner, f, value)
		case f.required:
			s.report(n, inner, "is missing")
		case f.fallback != nil:
			f.fallback.position = n.position
			s.decode(f.fallback, inner, f, value)
		case value.Kind() == reflect.Struct: // for the defaults inside it
			s.decodeStruct(&node{position: n.position}, inner, false, value)
		}
	}
	kind, _, _ := strings.Cut(path, ".")
	for _, key := range keys {
		if shared && !slices.Contains(s.keys[kind], key) {
			s.keys[kind] = append(s.keys[kind], key)
		}
	}
	for key, child := range n.entries() {
		switch {
		case slices.Contains(keys, key):
		case shared:
			s.strays[path+"."+key] = stray{child, kind, key}
		default:
			s.report(child, path+"."+key, "is an unknown key; %s", choices(keys))
		}
	}
}

// decodeFree stores a value of any shape, whose keys must be ids.
func (s *Set) decodeFree(n *node, path string, dst reflect.Value) {
	var value reflect.Value
	switch n.scalar.(type) {
	case nil:
		if value = reflect.New(reflect.TypeFor[[]any]()); n.table != nil {
			value = reflect.New(reflect.TypeFor[map[string]any]())
		}
	case string, bool, int64, float64:
		value = reflect.New(reflect.TypeOf(n.scalar))
	default:
		s.report(n, path, "must be text, a number, true or false, an array or a table, not %s", n.describe())
		return
	}
	s.decode(n, path, unconstrained, value.Elem())
	dst.Set(value.Elem())
}

func (s *Set) decodeMap(n *node, path string, f field, dst reflect.Value) {
	dst.Set(reflect.MakeMapWithSize(dst.Type(), len(n.table)))
	ref := f.ref
	f.ref, f.required = "", false
	f.shared = f.shared && !strings.Contains(path, ".")
	for id, child := range n.entries() {
		inner := path + "." + id
		if !idPattern.MatchString(id) {
			s.report(child, inner, "is not a valid id: use up to 64 lower-case letters, digits, _ and -")
			continue
		}
		if ref != "" {
			s.references = append(s.references, reference{child, inner, ref, id})
		}
		value := reflect.New(dst.Type().Elem()).Elem()
		s.decode(child, inner, f, value)
		dst.SetMapIndex(reflect.ValueOf(id).Convert(dst.Type().Key()), value)
	}
}

func (s *Set) decodeList(n *node, path string, f field, dst reflect.Value) {
	switch {
	case n.list == nil:
		s.report(n, path, "must be an array, not %s", n.describe())
		return
	case dst.Kind() == reflect.Array && len(n.list) != dst.Len():
		s.report(n, path, "must have %d values, not %d", dst.Len(), len(n.list))
		return
	case f.required && len(n.list) == 0:
		s.report(n, path, "must not be empty")
		return
	case dst.Kind() == reflect.Slice:
		dst.Set(reflect.MakeSlice(dst.Type(), len(n.list), len(n.list)))
	}
	f.shared = false
	for i, child := range n.list {
		s.decode(child, path+"."+strconv.Itoa(i), f, dst.Index(i))
	}
}

// decodeScalar stores n in dst, or returns why it cannot.
func decodeScalar(n *node, f field, dst reflect.Value) string {
	text, isText := n.scalar.(string)
	whole, isWhole := n.scalar.(int64)
	switch {
	case dst.Type() == durationType:
		d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
		if err != nil {
			return `must be a time with its unit, such as "1.5s" or "2m", not ` + n.describe()
		}
		cause := f.checkRange(d.Seconds(), "s")
		if cause == "" {
			dst.SetInt(int64(d))
		}
		return cause
	case dst.Kind() == reflect.String:
		if !isText {
			return "must be text in quotes, not " + n.describe()
		}
		return decodeText(text, f, dst)
	case dst.Kind() == reflect.Bool:
		b, ok := n.scalar.(bool)
		if !ok {
			return "must be true or false, not " + n.describe()
		}
		dst.SetBool(b)
		return ""
	case dst.CanInt():
		if !isWhole {
			return "must be a whole number, not " + n.describe()
		}
		cause := f.checkRange(float64(whole), "")
		if cause == "" && dst.OverflowInt(whole) {
			cause = fmt.Sprintf("does not fit in %d bits", dst.Type().Bits())
		} else if cause == "" {
			dst.SetInt(whole)
		}
		return cause
	case dst.CanFloat():
		number, ok := n.scalar.(float64)
		if isWhole {
			number = float64(whole)
		} else if !ok {
			return "must be a number, not " + n.describe()
		}
		cause := f.checkRange(number, "")
		if cause == "" {
			dst.SetFloat(number)
		}
		return cause
	}
	panic(fmt.Sprintf("content: the key %q has the type %s, which content cannot hold", f.key, dst.Type()))
}

func decodeText(text string, f field, dst reflect.Value) string {
	written := text
	if f.color || f.oneOf != nil || f.ref != "" {
		// These are words for the program, which are all in lower case.
		text = strings.ToLower(strings.TrimSpace(text))
	}
	switch {
	case f.required && strings.TrimSpace(text) == "":
		return "must not be empty"
	case float64(len(text)) > f.max:
		return fmt.Sprintf("is longer than %g bytes", f.max)
	case f.color && !colorPattern.MatchString(text):
		return fmt.Sprintf(`must be a colour such as "#4a90d9", not %q`, written)
	case f.oneOf != nil && !slices.Contains(f.oneOf, text):
		return fmt.Sprintf("is %q; %s", written, choices(f.oneOf))
	}
	dst.SetString(text)
	return ""
}

// describe names a value for a message that says it is the wrong one.
func (n *node) describe() string {
	switch text, isText := n.scalar.(string); {
	case n.table != nil:
		return "a table"
	case n.list != nil:
		return "an array"
	case isText:
		return fmt.Sprintf("the text %.40q", text)
	}
	if number, ok := n.scalar.(float64); ok && number == float64(int64(number)) {
		return fmt.Sprintf("%.1f", number)
	}
	return fmt.Sprint(n.scalar)
}

// IsID reports whether text may be the id of an entry.
func IsID(text string) bool { return idPattern.MatchString(text) }
