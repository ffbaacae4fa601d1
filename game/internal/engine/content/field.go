package content

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// maxInteger is the largest whole number that JSON and Lua both keep exactly.
const maxInteger = 1<<53 - 1

var durationType = reflect.TypeFor[time.Duration]()

// A field is a struct field with a content tag. The tag's rules apply to each
// value in an array or table too.
type field struct {
	index    int
	key      string
	required bool
	client   bool
	color    bool
	// ref is the kind whose ids a string, or the keys of a table, must be among.
	ref   string
	oneOf []string
	// min and max are in seconds for a duration. For text, max is in bytes.
	min, max float64
	fallback *node
	// shared is set for a kind and its entries, whose keys may have several readers.
	shared bool
}

// unconstrained is the field of a whole kind, which has no tag.
var unconstrained = field{min: -maxInteger, max: maxInteger}

// fieldsOf reads the tags of a struct. It panics on a bad one, which is a
// mistake in the program and not in the content.
func fieldsOf(t reflect.Type) []field {
	var fields []field
	for i := range t.NumField() {
		tag, ok := t.Field(i).Tag.Lookup("content")
		if !ok {
			continue
		}
		f, err := parseTag(tag, t.Field(i).Type)
		if err != nil {
			panic(fmt.Sprintf("content: the tag of %s.%s: %v", t, t.Field(i).Name, err))
		}
		f.index = i
		fields = append(fields, f)
	}
	return fields
}

func parseTag(tag string, t reflect.Type) (f field, err error) {
	options := strings.Split(tag, ",")
	f = unconstrained
	f.key = options[0]
	for _, option := range options[1:] {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "required":
			f.required = true
		case "client":
			f.client = true
		case "color":
			f.color = true
		case "ref":
			f.ref = value
		case "oneof":
			f.oneOf = strings.Split(value, "|")
		case "min":
			f.min, err = parseBound(value)
		case "max":
			f.max, err = parseBound(value)
		case "default":
			f.fallback = &node{scalar: parseDefault(value, t)}
		default:
			err = fmt.Errorf("unknown option %q", name)
		}
		if err != nil {
			return f, err
		}
	}
	return f, nil
}

func parseBound(text string) (float64, error) {
	if d, err := time.ParseDuration(text); err == nil {
		return d.Seconds(), nil
	}
	return strconv.ParseFloat(text, 64)
}

// parseDefault returns text as TOML would give it for a field of type t. Text
// stays text, even if it reads like a number.
func parseDefault(text string, t reflect.Type) any {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.String || t == durationType {
		return text
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return i
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	if text == "true" || text == "false" {
		return text == "true"
	}
	return text
}

// checkRange returns what is wrong with a number, or "". unit follows each
// bound in the message.
func (f field) checkRange(number float64, unit string) string {
	show := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) + unit }
	switch {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return "must be a finite number"
	case number < f.min:
		return "must be at least " + show(f.min)
	case number > f.max:
		return "must be at most " + show(f.max)
	}
	return ""
}
