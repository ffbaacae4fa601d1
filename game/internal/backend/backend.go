package backend

import (
	"context"
	"reflect"
)

// Sealed marks an interface that only Waystone may implement, which leaves it
// free to gain methods.
type Sealed interface{ sealed() }

// Seal makes a struct that embeds it [Sealed].
type Seal struct{}

func (Seal) sealed() {}

// Setup is the other side of a game.Setup.
type Setup interface {
	On(event reflect.Type, hook func(zone, event any))
	Before(action reflect.Type, hook func(zone, action any) error)
	Provide(service reflect.Type, value any)
	Use(service reflect.Type) (any, error)
	Replicate(component reflect.Type, kind uint8, encode func(dst []byte, component any) []byte)
	// ServeComponent takes a *game.Schema. rule, which may be nil, takes a game.Player
	// and a game.Entity.
	ServeComponent(schema any, rule func(viewer, entity any) bool)
	// State registers saved state, and returns the key that it is stored under.
	// load is given the JSON and Version as stored, and upgrades and decodes them.
	State(name string, ofZone bool, load func(stored State) (State, error)) (key string)
}

// Zone is the other side of a game.Zone.
type Zone interface {
	// Local returns a pointer to the zone's value of type t.
	Local(t reflect.Type) any
	// Components returns every component of type t. Until the end of the tick
	// none of them changes its index, and a removed one has a nil Entity.
	Components(t reflect.Type) []*Component
	Go(work func(context.Context) error, done func(error))
}

// Entity is the other side of a game.Entity.
type Entity interface {
	// Components returns a pointer to each.
	Components() []any
	AddComponent(t reflect.Type, value any)
	RemoveComponent(t reflect.Type)
	// Encoded returns the value of a *game.Schema, or nil.
	Encoded(schema any) []byte
	// SetEncoded keeps data as that value, or removes the value if data is nil.
	SetEncoded(schema any, data []byte) error
}

// A Component is one value attached to one entity.
type Component struct {
	Entity any // a game.Entity, or nil once detached
	Value  any // a pointer to a Type
	Type   reflect.Type
	// Sent is what clients were last given, or nil.
	Sent []byte
}

// An Owner is a player or a zone, as the holder of saved state.
type Owner interface {
	State(key string) State
	// StateErr says why SetState would fail.
	StateErr(key string) error
	SetState(key string, state State) error
}

// A State is one saved value, decoded and encoded. Neither form is changed once
// it is stored.
type State struct {
	Value any
	JSON  []byte
	// Version counts from 1.
	Version int
	// Err says why there is no Value, if the plugin could not read the JSON.
	Err error
}

// A Change is an update of an Owner's State that has not been made yet.
type Change struct {
	Owner Owner
	Key   string
	Apply func(old State) (State, error)
}

// SealedChange is implemented by [Change] alone.
type SealedChange interface{ change() }

func (Change) change() {}
