package lua

import (
	"fmt"
	"reflect"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/waystone-mmo/waystone/game"
)

// The interpreter does not count what it allocates, so what scripts keep is measured
// from time to time. These are stated in docs/limits.md.
const (
	maxKept = 32 << 20
	// measureEvery is in steps, since memory grows only as steps are spent. Scripts
	// that do little are then seldom measured.
	measureEvery = 1_000_000
)

// About what the interpreter's structures take, in bytes.
const (
	objectSize = 96 // a table, a function or a userdata, when empty
	slotSize   = 16 // a place in a list
	keySize    = 96 // any other key, with its place in the order of keys
	// longString is the length from which a string counts only once, however many
	// places hold it.
	longString = 64
)

var errMemory = fmt.Errorf("the scripts kept more than %d MiB in this zone, and were started afresh", maxKept>>20)

// checkMemoryIfDue follows each outermost call. Scripts that keep too much start again as
// after a reload, which is the only way to free what they hold.
func (in *interpreter) checkMemoryIfDue() {
	// The budget has not timed the last few steps, and one may have filled a long gap.
	in.unmeasured += in.lastSpent + int(time.Since(in.budget.checkedAt)/timePerStep)
	if in.unmeasured < measureEvery || in.zone == nil {
		return
	}
	in.unmeasured = 0
	in.zone.After(0, func() { // not in the middle of an event
		if !in.retired && exceedsSize(in.roots(), maxKept) {
			in.plugin.report(in, errMemory)
			in.plugin.restart(in.zone, in.program)
		}
	})
}

// roots returns the values through which scripts can reach all that they keep.
func (in *interpreter) roots() []glua.LValue {
	roots := append([]glua.LValue{in.state.G.Global, in.state.GetMetatable(glua.LString(""))}, in.commandRuns...)
	for _, byName := range []map[string][]*glua.LFunction{in.hooks, in.guards} {
		for _, hooks := range byName {
			for _, hook := range hooks {
				roots = append(roots, hook)
			}
		}
	}
	for t := range in.timers {
		roots = append(roots, t.fn)
	}
	for _, h := range game.All[handle](in.zone) {
		if h.owner == in {
			roots = append(roots, h.data)
		}
	}
	return roots
}

// exceedsSize reports whether all that roots lead to takes more than limit bytes.
func exceedsSize(roots []glua.LValue, limit int) bool {
	s := sizer{seen: map[uintptr]bool{}}
	for _, root := range roots {
		s.add(root)
	}
	for len(s.unopened) > 0 && s.bytes <= limit {
		last := len(s.unopened) - 1
		value := s.unopened[last]
		s.unopened = s.unopened[:last]
		s.open(value)
	}
	return s.bytes > limit
}

// A sizer adds up the sizes of values.
type sizer struct {
	bytes    int
	seen     map[uintptr]bool
	unopened []glua.LValue
}

func (s *sizer) add(value glua.LValue) {
	switch v := value.(type) {
	case glua.LString:
		if len(v) < longString || s.isNew(value) {
			s.bytes += slotSize + len(v)
		}
	case *glua.LTable, *glua.LFunction, *glua.LUserData:
		if s.isNew(value) {
			s.bytes += objectSize
			s.unopened = append(s.unopened, value)
		}
	}
}

func (s *sizer) isNew(value glua.LValue) bool {
	address := reflect.ValueOf(value).Pointer()
	seen := s.seen[address]
	s.seen[address] = true
	return !seen
}

// open adds what a value holds.
func (s *sizer) open(value glua.LValue) {
	switch v := value.(type) {
	case *glua.LTable:
		// No method tells of the gaps in a list, or of the keys that were set to nil,
		// which a table never forgets.
		fields := reflect.ValueOf(v).Elem()
		s.bytes += slotSize*fields.FieldByIndex(arrayField.Index).Cap() + keySize*fields.FieldByIndex(keysField.Index).Len()
		s.add(v.Metatable)
		v.ForEach(func(key, value glua.LValue) {
			s.add(key)
			s.add(value)
		})
	case *glua.LFunction:
		for _, upvalue := range v.Upvalues {
			s.bytes += slotSize
			s.add(upvalue.Value())
		}
	}
}

var (
	arrayField, _ = reflect.TypeFor[glua.LTable]().FieldByName("array")
	keysField, _  = reflect.TypeFor[glua.LTable]().FieldByName("keys")
)
