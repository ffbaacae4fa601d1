package lua

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// allowed lists what scripts keep of the standard libraries. Being a list of what
// is allowed, it stays safe when the interpreter gains a function.
var allowed = map[string]string{
	"_G":     "_G _VERSION assert error getmetatable ipairs math next pairs rawequal rawget rawset select setmetatable string table tonumber tostring type unpack",
	"string": "__index byte char len lower reverse upper",
	"table":  "getn insert maxn remove sort",
	"math":   "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min modf pi pow rad sin sinh sqrt tan tanh",
}

// A sandbox is a Lua that can compute, within a budget, and do nothing else.
type sandbox struct {
	budget *budget
	// state is the stack that is running: the last of stacks[:depth], if any.
	state  *glua.LState
	stacks []*glua.LState
	depth  int
}

func newSandbox(random func() *rand.Rand) *sandbox {
	state := glua.NewState(glua.Options{
		SkipOpenLibs: true, CallStackSize: maxCallDepth,
		RegistrySize: 1024, RegistryGrowStep: 1024, RegistryMaxSize: maxStackSlots,
	})
	for _, open := range []glua.LGFunction{glua.OpenBase, glua.OpenString, glua.OpenTable, glua.OpenMath} {
		state.Push(state.NewFunction(open))
		state.Call(0, 0)
	}
	library := func(name string) *glua.LTable { return state.GetGlobal(name).(*glua.LTable) }
	for name, kept := range allowed {
		table, kept := library(name), strings.Fields(kept)
		table.ForEach(func(key, _ glua.LValue) {
			if !slices.Contains(kept, key.String()) {
				table.RawSet(key, glua.LNil)
			}
		})
	}

	state.SetFuncs(library("string"), boundedStrings)
	for _, name := range []string{"lower", "upper", "reverse"} {
		guard(state, library("string"), name, func(state *glua.LState) { chargeString(state, len(state.CheckString(1))) })
	}
	guard(state, library("_G"), "tonumber", checkDigits)
	guard(state, library("table"), "insert", checkRoom)
	guard(state, library("table"), "sort", chargeComparisons)
	state.SetFuncs(library("table"), map[string]glua.LGFunction{"concat": tableConcat})
	state.SetFuncs(library("math"), map[string]glua.LGFunction{
		"random": func(state *glua.LState) int { return mathRandom(state, random()) },
	})

	s := &sandbox{budget: &budget{Context: context.Background()}, state: state}
	state.SetFuncs(library("_G"), map[string]glua.LGFunction{"pcall": s.pcall, "xpcall": s.xpcall})
	return s
}

// guard has before look at the arguments of each call of a library function.
func guard(state *glua.LState, library *glua.LTable, name string, before func(*glua.LState)) {
	original := library.RawGetString(name).(*glua.LFunction).GFunction
	library.RawSetString(name, state.NewFunction(func(state *glua.LState) int {
		before(state)
		return original(state)
	}))
}

func checkDigits(state *glua.LState) {
	if s, ok := state.Get(1).(glua.LString); ok {
		charge(state, len(s))
		if losesDigits(strings.TrimSpace(string(s))) {
			state.ArgError(1, tooLarge)
		}
	}
}

// checkRoom keeps insert from putting items past the end of the array part, where
// # would count them and no index would find them.
func checkRoom(state *glua.LState) {
	if state.CheckTable(1).Len() >= maxListLength {
		state.RaiseError("%v", errListFull)
	}
}

// length is the # operator: see [rewrite]. Its second argument is true in #list + 1,
// which a full list refuses. If an item has got past the end some other way, any #
// fails, since the next item would silently replace it.
func length(state *glua.LState) int {
	value := state.Get(1)
	if method := state.GetMetaField(value, "__len"); method != glua.LNil {
		state.Push(call1(state, method, value))
		return 1
	}
	switch value := value.(type) {
	case glua.LString:
		state.Push(glua.LNumber(len(value)))
	case *glua.LTable:
		n := value.Len()
		if n == maxListLength && (state.ToBool(2) || value.RawGet(glua.LNumber(n+1)) != glua.LNil) {
			state.RaiseError("%v", errListFull)
		}
		state.Push(glua.LNumber(n))
	default:
		state.RaiseError("a %s has no length", value.Type())
	}
	return 1
}

// chargeComparisons gives sort a comparison that pays for itself. One written in
// Lua would, but one in Go, or the built-in one, would not.
func chargeComparisons(state *glua.LState) {
	less := state.Get(2)
	state.SetTop(1)
	state.Push(state.NewFunction(func(state *glua.LState) int {
		charge(state, 1)
		if a, b := state.Get(1), state.Get(2); less == glua.LNil {
			state.Push(glua.LBool(state.LessThan(a, b)))
		} else {
			state.Push(call1(state, less, a, b))
		}
		return 1
	}))
}

func tableConcat(state *glua.LState) int {
	list, separator := state.CheckTable(1), state.OptString(2, "")
	first, last := state.OptInt(3, 1), state.OptInt(4, list.Len())
	out := builder{state: state}
	for i := first; i <= last; i++ {
		item := list.RawGet(glua.LNumber(i))
		if !glua.LVCanConvToString(item) {
			state.RaiseError("concat found a %s at index %d", item.Type(), i)
		}
		if i > first {
			out.add(separator)
		}
		out.add(item.String())
	}
	return out.push()
}

// mathRandom draws on the zone's numbers, so that tests can repeat a script.
func mathRandom(state *glua.LState, random *rand.Rand) int {
	if state.GetTop() == 0 {
		state.Push(glua.LNumber(random.Float64()))
		return 1
	}
	low, high := int64(1), state.CheckInt64(1)
	if state.GetTop() > 1 {
		low, high = high, state.CheckInt64(2)
	}
	if low > high || low < -maxExact || high > maxExact {
		state.ArgError(state.GetTop(), "the interval is empty or too large")
	}
	state.Push(glua.LNumber(low + random.Int64N(high-low+1)))
	return 1
}
