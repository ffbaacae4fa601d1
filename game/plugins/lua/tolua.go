package lua

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// maxValueDepth is how deeply tables may nest on their way to or from Go. It
// also ends a cycle.
const maxValueDepth = 16

// snakeCase turns CharacterID into character_id, and NPCName into npc_name.
func snakeCase(name string) string {
	var out strings.Builder
	letters := []rune(strings.ReplaceAll(name, "IDs", "Ids"))
	for i, r := range letters {
		startsWord := i > 0 && unicode.IsUpper(r) &&
			(!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]))
		if startsWord {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// toLua copies a Go value for a script. What Lua has no form for becomes nil.
func (in *interpreter) toLua(v reflect.Value, depth int) glua.LValue {
	if !v.IsValid() || depth > maxValueDepth || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		return glua.LNil
	}
	charge(in.state, 1)
	switch value := v.Interface().(type) {
	case glua.LValue:
		return value
	case game.Entity:
		return in.handle(value).userdata
	case error:
		return glua.LString(value.Error())
	case time.Duration:
		return glua.LNumber(value.Seconds())
	case time.Time:
		if value.IsZero() {
			return glua.LNil
		}
		return glua.LNumber(value.Unix())
	}

	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return glua.LBool(v.Bool())
	case kind == reflect.String:
		return glua.LString(v.String())
	case v.CanInt():
		return fromInteger(v.Int())
	case v.CanUint() && v.Uint() > maxExact:
		return glua.LString(strconv.FormatUint(v.Uint(), 10))
	case v.CanUint():
		return glua.LNumber(v.Uint())
	case v.CanFloat():
		return glua.LNumber(v.Float())
	case kind == reflect.Pointer || kind == reflect.Interface:
		return in.toLua(v.Elem(), depth+1)
	}
	return in.toTable(v, depth+1)
}

func (in *interpreter) toTable(v reflect.Value, depth int) glua.LValue {
	table := in.state.CreateTable(0, 0)
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			table.RawSetInt(i+1, in.toLua(v.Index(i), depth))
		}
	case reflect.Map:
		type entry struct{ key, value glua.LValue }
		var entries []entry
		for key, value := range v.Seq2() {
			entries = append(entries, entry{in.toLua(key, depth), in.toLua(value, depth)})
		}
		// pairs goes in order of insertion, and Go's map order must decide nothing.
		slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key.String(), b.key.String()) })
		for _, e := range entries {
			in.state.RawSet(table, e.key, e.value)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				table.RawSetString(snakeCase(field.Name), in.toLua(value, depth))
			}
		}
	default:
		return glua.LNil
	}
	return table
}
