package zone

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// firstPluginKind is the lowest component kind that is not the engine's.
const firstPluginKind = 16

// A column lists a zone's components of one type. Removed ones stay in it as gaps, at
// least until the end of the tick, so that a system may remove them as it goes.
type column struct {
	components []*backend.Component
	gaps       int
	// sparse is set while it is in Zone.sparse.
	sparse bool
}

// Components implements backend.Zone.
func (z *Zone) Components(t reflect.Type) []*backend.Component {
	if col := z.columns[t]; col != nil {
		return col.components
	}
	return nil
}

// Components implements backend.Entity.
func (e *entity) Components() []any { return e.components }

// AddComponent implements backend.Entity.
func (e *entity) AddComponent(t reflect.Type, value any) {
	if !e.present {
		return
	}
	col := e.zone.columns[t]
	if col == nil {
		for _, c := range e.zone.rt.components {
			if c.Type == t { // clients would never be sent it
				panic(fmt.Sprintf("%v is a component of the contract: use %[1]vComponent.Set, not game.Set", t))
			}
		}
		col = new(column)
		e.zone.columns[t] = col
	}
	c := &backend.Component{Entity: e.self, Value: value, Type: t}
	col.components = append(col.components, c)
	e.listed, e.components = append(e.listed, c), append(e.components, value)
}

// RemoveComponent implements backend.Entity.
func (e *entity) RemoveComponent(t reflect.Type) {
	i := slices.IndexFunc(e.listed, func(c *backend.Component) bool { return c.Type == t })
	if i < 0 || !e.present {
		return
	}
	e.zone.removeComponent(e.listed[i])
	e.listed, e.components = slices.Delete(e.listed, i, i+1), slices.Delete(e.components, i, i+1)
	for _, r := range e.zone.rt.replicated {
		if r.component == t {
			e.seen.Unset(r.kind)
		}
	}
}

func (z *Zone) removeComponent(c *backend.Component) {
	// Closing gaps reads the whole column, so it waits until they are this part of it.
	const gapsPart = 16
	col := z.columns[c.Type]
	c.Entity, c.Value = nil, nil
	if col.gaps++; !col.sparse && col.gaps*gapsPart >= len(col.components) {
		col.sparse, z.sparse = true, append(z.sparse, col)
	}
}

func (z *Zone) compact() {
	for _, col := range z.sparse {
		col.components = slices.DeleteFunc(col.components, func(c *backend.Component) bool { return c.Entity == nil })
		col.gaps, col.sparse = 0, false
	}
	z.sparse = z.sparse[:0]
}

type replication struct {
	owner
	component reflect.Type
	kind      uint8
	encode    func(dst []byte, component any) []byte
}

func (s *setup) Replicate(t reflect.Type, kind uint8, encode func([]byte, any) []byte) {
	if kind < firstPluginKind {
		s.failf("the component kind %d is the engine's: use %d or more", kind, game.FirstCustomKind)
	}
	for _, other := range s.rt.replicated {
		if other.kind == kind || other.component == t {
			s.failf("cannot replicate %v as kind %d: plugin %s replicates %v as kind %d", t, kind, other.plugin.ID, other.component, other.kind)
		}
	}
	s.rt.replicated = append(s.rt.replicated, replication{s.owner("replication of " + t.String()), t, kind, encode})
}

// replicate encodes every replicated component, and passes on those that differ.
// That costs a few nanoseconds each, and spares plugins from marking changes.
func (z *Zone) replicate() {
	for i := range z.rt.replicated {
		r := &z.rt.replicated[i]
		// After a panic, go on from the next component.
		for rest := z.Components(r.component); len(rest) > 0; {
			z.do(r.owner, func() {
				for len(rest) > 0 {
					c := rest[0]
					if rest = rest[1:]; c.Entity == nil {
						continue
					}
					z.scratch = r.encode(z.scratch[:0], c.Value)
					if c.Sent == nil || !bytes.Equal(c.Sent, z.scratch) {
						z.send(r, c)
					}
				}
			})
		}
	}
}

func (z *Zone) send(r *replication, c *backend.Component) {
	if c.Sent == nil {
		c.Sent = make([]byte, 0, len(z.scratch))
	}
	c.Sent = append(c.Sent[:0], z.scratch...)
	if len(c.Sent) > game.MaxComponentSize {
		panic(fmt.Sprintf("the component takes %d bytes, and the limit is %d", len(c.Sent), game.MaxComponentSize))
	}
	if holder, ok := c.Entity.(game.Entity); ok {
		if err := baseOf(holder).seen.Set(r.kind, c.Sent); err != nil {
			panic(err)
		}
	}
}

func (e *entity) base() *entity { return e }
