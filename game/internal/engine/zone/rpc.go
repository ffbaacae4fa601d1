package zone

import (
	"fmt"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

type rpcHandler struct {
	owner
	run func(game.Player, []any) error
}

func (s *setup) Serve(group *game.Group) {
	s.mustBeOpen()
	if _, served := s.rt.handlers[group]; served {
		return
	}
	if slices.ContainsFunc(s.rt.groups, func(other *game.Group) bool { return other.Name == group.Name }) {
		s.failf("two different RPC groups are named %s", group.Name)
	}
	s.rt.groups = append(s.rt.groups, group)
	s.rt.handlers[group] = make([]rpcHandler, len(group.Methods))
}

func (s *setup) Handle(group *game.Group, method string, run func(game.Player, []any) error) {
	s.Serve(group)
	name := group.Name + "." + method
	handlers, id := s.rt.handlers[group], MethodID(group, method)
	switch {
	case id < 0 || !group.Methods[id].FromClient:
		s.failf("%s is not a call that clients make", name)
	case handlers[id].run != nil:
		s.failf("plugin %s handles %s already", handlers[id].plugin.ID, name)
	default:
		handlers[id] = rpcHandler{s.owner("RPC " + name), run}
	}
}

// MethodID returns the index of the group's method with this name, or -1.
func MethodID(group *game.Group, name string) int {
	return slices.IndexFunc(group.Methods, func(m game.Method) bool { return m.Name == name })
}

// Call runs the handler for an RPC from p's client. The server has checked its
// direction, types and rate. It does nothing if p has left or been disconnected,
// or if no plugin handles the method.
func (z *Zone) Call(p *Player, group *game.Group, method int, args []any) {
	handlers := z.rt.handlers[group]
	if handlers == nil || handlers[method].run == nil || !p.present || !p.client.Open() {
		return
	}
	h := handlers[method]
	z.sender = p
	defer func() { z.sender = nil }()
	p.tellError(h.owner, z.run(h.owner, func() error { return h.run(p, args) }))
}

// Call implements game.Player.
func (p *Player) Call(group *game.Group, method string, args ...any) {
	id := MethodID(group, method)
	if id < 0 || group.Methods[id].FromClient {
		panic(fmt.Sprintf("%s.%s is not a call that the server makes", group.Name, method))
	}
	if _, served := p.zone.rt.handlers[group]; !served {
		panic(fmt.Sprintf("no plugin serves the RPC group %s: call Setup.Serve", group.Name))
	}
	if err := CheckArgs(group.Methods[id], args); err != nil {
		panic(fmt.Sprintf("%s.%s: %v", group.Name, method, err))
	}
	if p.present && !p.skipsCall(group) {
		p.client.Call(group, id, args)
	}
}

// Has implements game.Player.
func (p *Player) Has(group *game.Group) bool { return p.client.Has(group) }

// CheckArgs reports whether args have the Go types that method declares.
func CheckArgs(method game.Method, args []any) error {
	if len(args) != len(method.Args) {
		return fmt.Errorf("got %d arguments, want %d", len(args), len(method.Args))
	}
	for i, want := range method.Args {
		if typeOf(args[i]) != want.Type {
			return fmt.Errorf("argument %s is the %T %[2]v, which is no valid %s", want.Name, args[i], want.Type)
		}
	}
	return nil
}

// typeOf returns "" for a value that an RPC cannot carry.
func typeOf(value any) game.Type {
	switch value := value.(type) {
	case bool:
		return game.TypeBool
	case int64:
		return game.TypeInt
	case float64:
		if finite(value) {
			return game.TypeFloat
		}
	case string:
		return game.TypeString
	case game.Vec2:
		if finite(value.X) && finite(value.Y) {
			return game.TypeVector2
		}
	case game.Vec3:
		if finite(value.X) && finite(value.Y) && finite(value.Z) {
			return game.TypeVector3
		}
	case []byte:
		return game.TypeBytes
	case []int64:
		return game.TypeInts
	case []string:
		return game.TypeStrings
	case []any:
		return game.TypeArray
	case map[string]any:
		return game.TypeDictionary
	}
	return ""
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
