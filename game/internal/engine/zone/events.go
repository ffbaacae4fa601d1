package zone

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

type hook struct {
	owner
	run func(zone, event any) error
}

func (s *setup) On(t reflect.Type, run func(zone, event any)) {
	addHook(s.rt.hooks, t, hook{s.owner("hook on " + eventName(t)), func(z, event any) error {
		run(z, event)
		return nil
	}})
}

func (s *setup) Before(t reflect.Type, run func(zone, action any) error) {
	addHook(s.rt.guards, t, hook{s.owner("hook before " + eventName(t)), run})
}

func (s *setup) OnAny(run func(game.Zone, any)) {
	s.On(nil, func(z, event any) { run(z.(game.Zone), event) })
}

func (s *setup) BeforeAny(run func(game.Zone, any) error) {
	s.Before(nil, func(z, action any) error { return run(z.(game.Zone), action) })
}

func (s *setup) Events(events ...any) {
	s.mustBeOpen()
	for _, event := range events {
		eventType(event)
	}
	s.rt.loaded.Events = append(s.rt.loaded.Events, events...)
}

func (s *setup) Actions(actions ...any) {
	s.Events(actions...)
	s.rt.loaded.Actions = append(s.rt.loaded.Actions, actions...)
}

func eventName(t reflect.Type) string {
	if t == nil {
		return "any event"
	}
	return t.Elem().String()
}

// addHook keeps each type's list complete and in order of registration: it
// holds the hooks for any event too.
func addHook(hooks map[reflect.Type][]hook, t reflect.Type, h hook) {
	if _, known := hooks[t]; !known {
		hooks[t] = slices.Clone(hooks[nil])
	}
	for other := range hooks {
		if t == nil || t == other {
			hooks[other] = append(hooks[other], h)
		}
	}
}

func eventType(event any) reflect.Type {
	t := reflect.TypeOf(event)
	if t == nil || t.Kind() != reflect.Pointer {
		panic(fmt.Sprintf("an event must be a pointer, and %T is not", event))
	}
	return t
}

func hooksFor(hooks map[reflect.Type][]hook, event any) []hook {
	if list, ok := hooks[eventType(event)]; ok {
		return list
	}
	return hooks[nil]
}

// Emit implements game.Zone.
func (z *Zone) Emit(event any) {
	for _, h := range hooksFor(z.rt.hooks, event) {
		_ = z.run(h.owner, func() error { return h.run(z, event) }) // one hook's panic does not concern the next
	}
}

// Allow implements game.Zone.
func (z *Zone) Allow(action any) error {
	for _, h := range hooksFor(z.rt.guards, action) {
		if err := z.run(h.owner, func() error { return h.run(z, action) }); err != nil {
			return err
		}
	}
	return nil
}
