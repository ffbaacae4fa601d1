package lua

import (
	"fmt"
	"reflect"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// startEvent is the scripts' own event: this version has begun to run in a zone.
const startEvent = "start"

// An eventView is a script's view of the Go value of an event.
type eventView struct {
	pointer  reflect.Value
	writable bool
}

func (in *interpreter) addEvents() {
	in.define(in.state.G.Global, map[string]any{
		"on": func(name string, fn *glua.LFunction) error {
			return in.addHook("on", in.hooks, in.plugin.events, name, fn)
		},
		"before": func(name string, fn *glua.LFunction) error {
			return in.addHook("before", in.guards, in.plugin.actions, name, fn)
		},
	})
	in.eventMeta = in.metatable(map[string]any{"__index": in.readEvent, "__newindex": in.writeEvent})
}

func (in *interpreter) addHook(function string, hooks map[string][]*glua.LFunction, known names, name string, fn *glua.LFunction) error {
	if err := in.loading(function); err != nil {
		return err
	}
	if err := known.check(name); err != nil {
		return fmt.Errorf("%s knows no %.80q: %w", function, name, err)
	}
	hooks[name] = append(hooks[name], fn)
	return nil
}

func (in *interpreter) view(view *eventView) *glua.LUserData {
	return &glua.LUserData{Value: view, Metatable: in.eventMeta}
}

func (in *interpreter) emit(event any) {
	for _, hook := range in.hooks[nameOf(event)] {
		_, _ = in.call(hook, in.view(&eventView{pointer: reflect.ValueOf(event)})) // reported, and no concern of the next hook
	}
}

func (in *interpreter) allow(action any) error {
	for _, hook := range in.guards[nameOf(action)] {
		view := &eventView{pointer: reflect.ValueOf(action), writable: true}
		err := in.ask(hook, in.view(view))
		view.writable = false
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *interpreter) readEvent(userdata *glua.LUserData, name string) (glua.LValue, error) {
	event := userdata.Value.(*eventView).pointer
	if field := fieldNamed(event.Elem(), name); field.IsValid() {
		return in.toLua(field, 0), nil
	}
	for i := range event.NumMethod() {
		if snakeCase(event.Type().Method(i).Name) == name {
			bound := in.function(event.Method(i)).GFunction
			return in.state.NewFunction(func(state *glua.LState) int {
				if state.Get(1) != userdata {
					state.RaiseError("call %s with a colon, as in event:%[1]s()", name)
				}
				state.Remove(1)
				return bound(state)
			}), nil
		}
	}
	return nil, fmt.Errorf("%s has no field %q", nameOf(event.Interface()), name)
}

func (in *interpreter) writeEvent(userdata *glua.LUserData, name string, value glua.LValue) error {
	view := userdata.Value.(*eventView)
	field := fieldNamed(view.pointer.Elem(), name)
	if !field.IsValid() || !view.writable {
		return fmt.Errorf("cannot set %q: only a before hook can change an action, and only its fields", name)
	}
	// Into a copy, so that a value which does not fit changes nothing.
	changed := reflect.New(field.Type()).Elem()
	changed.Set(field)
	if err := in.assign(changed, roundedFor(view.pointer.Elem().Type(), name, value), 0); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	field.Set(changed)
	return nil
}

// zoneScripts is a zone's game.Local. Its interpreter is nil if there are no scripts.
type zoneScripts struct{ *interpreter }

func scriptsOf(z game.Zone) *zoneScripts { return game.Local[zoneScripts](z) }
