package contract

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
)

// A Component is a set of fields that entities carry to clients.
type Component struct {
	Name     string        `json:"name"`
	Audience game.Audience `json:"audience"`
	Fields   []Arg         `json:"fields"`
	Doc      string        `json:"doc"`
}

// Hash is what the server will compute for the generated [game.Component].
func (c Component) Hash() string {
	var schema game.Schema
	for _, f := range c.Fields {
		schema.Fields = append(schema.Fields, game.Arg(f))
	}
	return schema.Hash()
}

// fileName is without an extension. The addon finds components by its ending.
func (c Component) fileName() string { return snake(c.Name) + "_component" }

// A fieldType is how both languages hold, and GDScript reads, a field.
type fieldType struct {
	Go, GDScript string
	// Read is an expression, and Assign is true if a typed array must be filled from it.
	Read   string
	Assign bool
}

// scalars has the reader in the addon's component.gd of each type that is no collection.
var scalars = map[game.Type]string{
	game.TypeBool: "_bool", game.TypeInt: "_int", game.TypeFloat: "_float",
	game.TypeString: "_string", game.TypeVector2: "_vector2", game.TypeVector3: "_vector3",
}

var collection = regexp.MustCompile(`^(?:Array\[ *|(Dictionary)\[ *String *, *)(\w+) *\]$`)

// typeOfField returns the zero value for a type that a field cannot have.
func typeOfField(f Arg) fieldType {
	if read, ok := scalars[f.Type]; ok {
		return fieldType{Go: argTypes[f.Type].Go, GDScript: string(f.Type), Read: read + "()"}
	}
	match := collection.FindStringSubmatch(string(f.Type))
	if match == nil || scalars[game.Type(match[2])] == "" {
		return fieldType{}
	}
	item := game.Type(match[2])
	if match[1] != "" { // Godot 4.3 has no typed dictionaries
		return fieldType{Go: "map[string]" + argTypes[item].Go, GDScript: "Dictionary", Read: "_dictionary(" + scalars[item] + ")"}
	}
	return fieldType{Go: "[]" + argTypes[item].Go, GDScript: "Array[" + match[2] + "]", Read: "_array(" + scalars[item] + ")", Assign: true}
}

// normalize fills in the default audience, and keeps spacing out of the hash.
func (c *Component) normalize() {
	c.Audience = cmp.Or(c.Audience, game.AudienceEveryone)
	for i, f := range c.Fields {
		if typeOfField(f).Go != "" {
			c.Fields[i].Type = game.Type(strings.NewReplacer(" ", "", ",", ", ").Replace(string(f.Type)))
		}
	}
}

// objectMembers are the names that a field would take from Object, from a generated
// script or from GDScript's types.
var objectMembers = strings.Fields(`bool call connect float free get int of property_list_changed script
	script_changed set`)

func (v *validator) component(c Component) {
	if !pascalCase.MatchString(c.Name) {
		v.failf(fmt.Sprintf("component %q", c.Name), "a component's name must be in PascalCase")
		return
	}
	where := "component " + c.Name
	if !v.claim(where, "go", c.Name) || !v.claim(where, "go", c.Name+"Component") || !v.claim(where, "file", c.fileName()) {
		return
	}
	if !slices.Contains([]game.Audience{game.AudienceEveryone, game.AudienceOwner, game.AudienceRule}, c.Audience) {
		v.failf(where, `audience must be "everyone", "owner" or "rule", not %q`, c.Audience)
	}
	v.doc(where, c.Doc)
	for _, f := range c.Fields {
		switch {
		case !snakeCase.MatchString(f.Name) || slices.Contains(gdKeywords, f.Name):
			v.failf(where, "field %q needs a snake_case name that is not a GDScript keyword", f.Name)
		case slices.Contains(objectMembers, f.Name):
			v.failf(where, "Godot or the addon already uses the name of the field %s; choose another", f.Name)
		case typeOfField(f).Go == "":
			v.failf(where, `field %s has the type %q; write "%[1]s: TYPE" with one of %[3]v, or Array[TYPE] or Dictionary[String, TYPE] of one`,
				f.Name, f.Type, slices.Sorted(maps.Keys(scalars)))
		default:
			v.claim(where, where, pascal(f.Name))
		}
	}
}
