package zone

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
)

// A ServedComponent is a component of the contract that a plugin serves.
type ServedComponent struct {
	*game.Schema
	// Kind is its number in snapshots. It may differ between nodes, so a client is
	// told it at each join.
	Kind uint8

	owner owner
	rule  func(viewer, e any) bool
}

// An encodedValue is an entity's value of a served component.
type encodedValue struct {
	schema *game.Schema
	data   []byte
}

// ServeComponent implements backend.Setup.
func (s *setup) ServeComponent(schema any, rule func(viewer, e any) bool) {
	c := ServedComponent{Schema: schema.(*game.Schema), rule: rule}
	c.owner = s.owner("audience of " + c.Name)
	at := slices.IndexFunc(s.rt.components, func(other ServedComponent) bool { return other.Name == c.Name })
	switch {
	case at >= 0 && s.rt.components[at].Schema != c.Schema:
		s.failf("two different components are named %s: rename yours in rpc_contract.json", c.Name)
	case rule != nil && c.Audience != game.AudienceRule:
		s.failf(`the audience of the component %s is %q: call Serve, or make it "rule" in the contract`, c.Name, c.Audience)
	case at >= 0 && rule != nil:
		s.failf("plugin %s has given the component %s its rule already", s.rt.components[at].owner.plugin.ID, c.Name)
	case at >= 0:
	case rule == nil && c.Audience == game.AudienceRule:
		s.failf(`the audience of the component %s is "rule": call ServeTo with one`, c.Name)
	default:
		s.rt.components = append(s.rt.components, c)
		s.rt.loaded.Components = append(s.rt.loaded.Components, c.Schema)
	}
}

// numberComponents gives each served component a kind that no game.Replicate has.
func (rt *Runtime) numberComponents() error {
	kind := math.MaxUint8
	for i := range rt.components {
		for slices.ContainsFunc(rt.replicated, func(r replication) bool { return int(r.kind) == kind }) {
			kind--
		}
		if kind < firstPluginKind {
			return fmt.Errorf("plugins serve and replicate more than %d components", math.MaxUint8+1-firstPluginKind)
		}
		rt.components[i].Kind = uint8(kind)
		kind--
	}
	return nil
}

// Components returns the components that plugins serve, in the order registered.
func (rt *Runtime) Components() []ServedComponent { return rt.components }

// ComponentKind returns the kind of a component, if a plugin serves it.
func (rt *Runtime) ComponentKind(schema *game.Schema) (kind uint8, served bool) {
	for i := range rt.components {
		if rt.components[i].Schema == schema {
			return rt.components[i].Kind, true
		}
	}
	return 0, false
}

// setAudiences tells a new zone's world who is sent which component.
func (z *Zone) setAudiences() {
	for _, c := range z.rt.components {
		switch c.Audience {
		case game.AudienceEveryone:
		case game.AudienceRule:
			z.world.ShowByRule(c.Kind, func(e, viewer *snapshot.Entity) (allowed bool) {
				_ = c.owner.protect(func() error { // a panic has been counted, and allows nobody
					allowed = c.rule(viewer.Owner, e.Owner)
					return nil
				})
				return allowed
			})
		default:
			z.world.ShowToOwner(c.Kind)
		}
	}
}

// Encoded implements backend.Entity.
func (e *entity) Encoded(schema any) []byte {
	if at := e.encodedAt(schema.(*game.Schema)); at >= 0 {
		return e.encoded[at].data
	}
	return nil
}

func (e *entity) encodedAt(schema *game.Schema) int {
	return slices.IndexFunc(e.encoded, func(v encodedValue) bool { return v.schema == schema })
}

// SetEncoded implements backend.Entity.
func (e *entity) SetEncoded(anySchema any, data []byte) error {
	schema := anySchema.(*game.Schema)
	kind, served := e.zone.rt.ComponentKind(schema)
	at := e.encodedAt(schema)
	switch {
	case !served:
		return errors.New("no plugin serves this component: call its Serve in Setup")
	case !e.present, data == nil && at < 0:
		return nil
	case data == nil:
		e.seen.Unset(kind)
		e.encoded = slices.Delete(e.encoded, at, at+1)
		return nil
	case len(data) > snapshot.MaxComponentSize:
		return fmt.Errorf("it takes %d bytes, and the limit is %d", len(data), snapshot.MaxComponentSize)
	}
	if e.seen.Set(kind, data) != nil {
		return fmt.Errorf("the entity's components would take more than %d bytes together", snapshot.MaxEntitySize)
	}
	if at < 0 {
		e.encoded = append(e.encoded, encodedValue{schema, data})
	} else {
		e.encoded[at].data = data
	}
	return nil
}
