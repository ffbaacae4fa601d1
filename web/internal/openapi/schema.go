package openapi

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A Member is a field of a struct, as JSON has it.
type Member struct {
	Name     string
	Required bool
	Schema   map[string]any
}

// Schema describes the JSON that package encoding/json makes of a Go type.
func Schema(t reflect.Type) map[string]any { return schema(t, nil) }

// Members describes the fields of a struct, and of those that it embeds. A field's doc
// tag is its description.
func Members(t reflect.Type) []Member { return members(t, nil) }

// schema describes t, which is a part of each of the types in within.
func schema(t reflect.Type, within []reflect.Type) map[string]any {
	typed := func(name string) map[string]any { return map[string]any{"type": name} }
	switch kind := t.Kind(); {
	case slices.Contains(within, t):
		return map[string]any{"nullable": true}
	case kind == reflect.Pointer:
		return with(schema(t.Elem(), append(within, t)), "nullable", true)
	case t == reflect.TypeFor[time.Time]():
		return with(typed("string"), "format", "date-time")
	case t.Implements(reflect.TypeFor[json.Marshaler]()), kind == reflect.Interface:
		return map[string]any{"nullable": true}
	case kind == reflect.String, t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return typed("string")
	case kind == reflect.Bool:
		return typed("boolean")
	case kind == reflect.Float32, kind == reflect.Float64:
		return typed("number")
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return map[string]any{"type": "string", "format": "byte", "nullable": true}
	case kind == reflect.Slice, kind == reflect.Array:
		return map[string]any{"type": "array", "items": schema(t.Elem(), append(within, t)), "nullable": kind == reflect.Slice}
	case kind == reflect.Map:
		return map[string]any{"type": "object", "additionalProperties": schema(t.Elem(), append(within, t)), "nullable": true}
	case kind != reflect.Struct:
		return typed("integer")
	}
	object, properties, required := typed("object"), map[string]any{}, []string{}
	for _, member := range members(t, within) {
		if properties[member.Name] = member.Schema; member.Required {
			required = append(required, member.Name)
		}
	}
	if len(required) > 0 {
		object["required"] = slices.Compact(slices.Sorted(slices.Values(required)))
	}
	return with(object, "properties", properties)
}

func members(t reflect.Type, within []reflect.Type) (all []Member) {
	within = append(slices.Clip(within), t)
	for field := range t.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		name, options := tag[0], tag[1:]
		if field.Anonymous && name == "" && field.Type.Kind() == reflect.Struct {
			all = append(all, members(field.Type, within)...)
			continue
		}
		if !field.IsExported() || name == "-" {
			continue
		}
		member := Member{
			Name: cmp.Or(name, field.Name), Schema: schema(field.Type, within),
			Required: !slices.Contains(options, "omitempty") && !slices.Contains(options, "omitzero"),
		}
		if slices.Contains(options, "string") {
			member.Schema["type"] = "string"
		}
		if doc := field.Tag.Get("doc"); doc != "" {
			member.Schema["description"] = doc
		}
		all = append(all, member)
	}
	return all
}

func with(schema map[string]any, key string, value any) map[string]any {
	schema[key] = value
	return schema
}
