package compat

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

type object = map[string]any

func TestOpenAPI(t *testing.T) {
	t.Parallel()
	web := apptest.NewSite(t).Start("web")
	var facts []string
	for port, base := range map[string]string{"portal": web.Portal, "admin": web.Admin} {
		var d document
		apptest.NewAPI(t, base).Must("GET", "/openapi.json", nil, &d.root)
		for path, item := range d.at(d.root, "paths") {
			for method, operation := range item.(object) {
				if method != "parameters" {
					d.operation(port+" "+strings.ToUpper(method)+" "+path, item, operation)
				}
			}
		}
		facts = append(facts, d.facts...)
	}
	hold(t, "openapi.txt", facts)
}

// A document turns OpenAPI into facts that a caller can depend on.
type document struct {
	root  object
	facts []string
}

// at follows keys, and references, from node. It returns nil at a dead end.
func (d *document) at(node any, keys ...string) object {
	found, _ := node.(object)
	if ref, ok := found["$ref"].(string); ok {
		found = d.at(d.root, strings.Split(ref, "/")[1:]...)
	}
	if len(keys) == 0 {
		return found
	}
	return d.at(found[keys[0]], keys[1:]...)
}

func (d *document) add(words ...any) {
	d.facts = append(d.facts, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (d *document) operation(name string, item, operation any) {
	var required []any
	for _, parameter := range slices.Concat(list(d.at(item)["parameters"]), list(d.at(operation)["parameters"])) {
		p := d.at(parameter)
		d.schema(fmt.Sprint(name, " ", p["in"], " ", p["name"]), p["schema"], true)
		if p["required"] == true {
			required = append(required, p["name"])
		}
	}
	d.add(name, "requires", sorted(required))
	if security, set := d.at(operation)["security"]; set && len(list(security)) == 0 {
		d.add(name, "needs no token")
	}
	if role, set := d.at(operation)["x-role"]; set {
		d.add(name, "is for the role", role)
	}
	if d.at(operation, "requestBody")["required"] != true {
		d.add(name, "needs no body")
	}
	for _, media := range d.at(operation, "requestBody", "content") {
		d.schema(name+" request", d.at(media, "schema"), true)
	}
	for status, response := range d.at(operation, "responses") {
		if status == "default" && !strings.HasSuffix(name, "POST /sessions") {
			continue // the same problem document everywhere
		}
		d.add(name, status)
		for _, media := range d.at(response, "content") {
			d.schema(name+" "+status, d.at(media, "schema"), false)
		}
	}
}

func (d *document) schema(name string, node any, sent bool) {
	schema := d.at(node)
	if schema == nil {
		return
	}
	if schema["nullable"] == true {
		d.add(name, schema["type"], "or null")
	} else if schema["type"] != nil {
		d.add(name, schema["type"])
	}
	for _, value := range list(schema["enum"]) {
		d.add(name, "may be", value)
	}
	// A caller must never have to send more, nor be given less.
	if sent && schema["properties"] != nil {
		d.add(name, "requires", sorted(list(schema["required"])))
	} else {
		for _, field := range list(schema["required"]) {
			d.add(name, "always has", field)
		}
	}
	for field, property := range d.at(schema, "properties") {
		d.schema(name+"."+field, property, sent)
	}
	for _, part := range list(schema["allOf"]) {
		d.schema(name, part, sent)
	}
	d.schema(name+"[]", schema["items"], sent)
	d.schema(name+".*", schema["additionalProperties"], sent)
}

func list(node any) []any {
	items, _ := node.([]any)
	return items
}

func sorted(items []any) []any {
	return slices.SortedFunc(slices.Values(items), func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}
