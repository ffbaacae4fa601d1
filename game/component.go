package game

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// An Audience says which of the clients that see an entity are sent a component.
type Audience string

// The audiences.
const (
	AudienceEveryone Audience = "everyone"
	// AudienceOwner is the player whose own entity it is.
	AudienceOwner Audience = "owner"
	// AudienceRule is whoever the rule given to [Schema.ServeTo] allows.
	AudienceRule Audience = "rule"
)

// A Schema is a component of the contract, for code that does not know its Go type.
// The rest use the [Component] around it.
type Schema struct {
	Name     string
	Audience Audience
	// Fields are those of Type, in order, as the contract writes them.
	Fields []Arg
	// Type is the struct that holds a value.
	Type reflect.Type
}

// A Component is a struct of type T that entities can carry and clients are sent.
// "waystone contract gen" writes these values. Unlike a component of [Set], it is
// held by value: a change takes a call, so one that stays as it is costs the tick
// nothing. It is not saved, and does not follow a player to another zone.
type Component[T any] struct{ *Schema }

// NewComponent is for generated code.
func NewComponent[T any](name string, audience Audience, fields ...Arg) Component[T] {
	return Component[T]{&Schema{Name: name, Audience: audience, Fields: fields, Type: reflect.TypeFor[T]()}}
}

// Hash identifies what both sides must agree on: the fields' names, types and order.
func (c *Schema) Hash() string {
	sum := sha256.New()
	for _, field := range c.Fields {
		_, _ = fmt.Fprintln(sum, field.Name, field.Type)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// Serve offers the component to clients and to scripts. Each plugin that sets it
// may call this.
func (c *Schema) Serve(s Setup) { s.(backend.Setup).ServeComponent(c, nil) }

// ServeTo is Serve for [AudienceRule]: viewer is sent e's component only while rule
// returns true. It is asked before each change is sent, and otherwise several times
// a second for each viewer in sight. So it must be quick, and change nothing.
func (c *Schema) ServeTo(s Setup, rule func(viewer Player, e Entity) bool) {
	s.(backend.Setup).ServeComponent(c, func(viewer, e any) bool { return rule(viewer.(Player), e.(Entity)) })
}

// Set gives e a copy of value. It fails, and changes nothing, if no plugin serves the
// component, a number is not finite, a text is not UTF-8, or the value is too large.
func (c Component[T]) Set(e Entity, value T) error {
	return c.SetValue(e, reflect.ValueOf(&value).Elem())
}

// Get returns a copy of e's value, if it has one. Its floats have 32 bits, as they
// do for clients.
func (c Component[T]) Get(e Entity) (value T, ok bool) {
	ok = c.GetValue(e, reflect.ValueOf(&value).Elem())
	return value, ok
}

// Update changes e's value, or the zero T if it has none, and sets the result. The
// maps that change is given are not nil.
func (c Component[T]) Update(e Entity, change func(*T)) error {
	value, ok := c.Get(e)
	if !ok {
		zero, _ := appendValue(nil, reflect.ValueOf(value)) // a zero value is valid
		value, _ = c.Decode(zero)
	}
	change(&value)
	return c.Set(e, value)
}

// Decode reads a value as clients are sent it. Tests and bots have Read functions.
func (c Component[T]) Decode(data []byte) (value T, ok bool) {
	if !decodeValue(data, reflect.ValueOf(&value).Elem()) {
		return *new(T), false
	}
	return value, true
}

// Has reports whether e has the component.
func (c *Schema) Has(e Entity) bool { return e.(backend.Entity).Encoded(c) != nil }

// Unset removes the component from e, if it has it.
func (c *Schema) Unset(e Entity) {
	_ = e.(backend.Entity).SetEncoded(c, nil) // what is not served is not there
}

// SetValue is [Component.Set] for a value of the schema's Type.
func (c *Schema) SetValue(e Entity, value reflect.Value) error {
	data := make([]byte, 0, 32)
	for i, field := range c.Fields {
		var err error
		if data, err = appendValue(data, value.Field(i)); err != nil {
			return fmt.Errorf("set %s.%s: %w", c.Name, field.Name, err)
		}
	}
	if err := e.(backend.Entity).SetEncoded(c, data); err != nil {
		return fmt.Errorf("set %s: %w", c.Name, err)
	}
	return nil
}

// GetValue is [Component.Get] into dst, a settable value of the schema's Type.
func (c *Schema) GetValue(e Entity, dst reflect.Value) bool {
	return decodeValue(e.(backend.Entity).Encoded(c), dst)
}
