package lua

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func (p *plugin) schema(name string) (*game.Schema, error) {
	var names []string
	for _, schema := range p.components {
		if schema.Name == name {
			return schema, nil
		}
		names = append(names, schema.Name)
	}
	return nil, fmt.Errorf("no plugin serves the component %.40q; use %s", name, strings.Join(names, ", "))
}

// component returns a copy of e's component, or nil.
func (in *interpreter) component(e game.Entity, name string) (glua.LValue, error) {
	schema, err := in.plugin.schema(name)
	if err != nil {
		return nil, err
	}
	value := reflect.New(schema.Type).Elem()
	if !schema.GetValue(e, value) {
		return glua.LNil, nil
	}
	table := in.state.CreateTable(0, len(schema.Fields))
	for i, field := range schema.Fields {
		table.RawSetString(field.Name, in.toLua(value.Field(i), 0))
	}
	return table, nil
}

// setComponent sets the fields that the table has, or removes the component for nil.
func (in *interpreter) setComponent(e game.Entity, name string, fields glua.LValue) error {
	schema, err := in.plugin.schema(name)
	table, isTable := fields.(*glua.LTable)
	switch {
	case err != nil:
		return err
	case fields == glua.LNil:
		schema.Unset(e)
		return nil
	case !isTable:
		return mismatch("a table or nil", fields)
	}
	value := reflect.New(schema.Type).Elem()
	schema.GetValue(e, value)
	for key, given := table.Next(glua.LNil); key != glua.LNil; key, given = table.Next(key) {
		i := slices.IndexFunc(schema.Fields, func(field game.Arg) bool { return field.Name == key.String() })
		if i < 0 {
			return fmt.Errorf("%s has no field %.40q; its fields are %v", name, key.String(), schema.Fields)
		}
		value.Field(i).SetZero() // or a vector would keep the coordinates that are left out
		if err := in.assign(value.Field(i), given, 0); err != nil {
			return fmt.Errorf("%s.%s: %w", name, key, err)
		}
	}
	return schema.SetValue(e, value)
}

// labelled marks the entities whose labels go when scripts reload.
type labelled struct{}

func setLabel(e game.Entity, text *string) error {
	if text == nil {
		rpc.LabelComponent.Unset(e)
		return nil
	}
	game.Set(e, labelled{})
	return rpc.LabelComponent.Set(e, rpc.Label{Text: *text})
}

func removeLabels(z game.Zone) {
	for e := range game.All[labelled](z) {
		rpc.LabelComponent.Unset(e)
		game.Unset[labelled](e)
	}
}
