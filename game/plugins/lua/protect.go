package lua

import (
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"
)

// maxProtected is how deeply pcalls, and hooks that scripts set off, may nest.
const maxProtected = 32

// protect runs body, and returns the values that it leaves or the error that it
// raises.
//
// Each protected call has a stack of its own. On an error the interpreter parts
// every closure on the stack from the locals that it has captured, so with one
// stack a caught error would silently break the function that caught it.
func (s *sandbox) protect(body glua.LGFunction) (results []glua.LValue, raised glua.LValue) {
	if s.depth == maxProtected {
		return nil, glua.LString(fmt.Sprintf("protected calls are nested more than %d deep", maxProtected))
	}
	if s.depth == len(s.stacks) {
		stack, cancel := s.state.NewThread()
		if cancel != nil {
			cancel() // of a context that is replaced here
		}
		stack.SetContext(s.budget)
		s.stacks = append(s.stacks, stack)
	}
	outer, stack := s.state, s.stacks[s.depth]
	s.state = stack
	s.depth++
	defer func() {
		stack.SetTop(0)
		s.state = outer
		s.depth--
	}()

	stack.Push(stack.NewFunction(body))
	if err := stack.PCall(0, glua.MultRet, nil); err != nil {
		if failure, ok := errors.AsType[*glua.ApiError](err); ok {
			return nil, failure.Object
		}
		return nil, glua.LString(err.Error())
	}
	return valuesOf(stack), nil
}

func valuesOf(state *glua.LState) []glua.LValue {
	values := make([]glua.LValue, state.GetTop())
	for i := range values {
		values[i] = state.Get(i + 1)
	}
	return values
}

func push(state *glua.LState, values ...glua.LValue) {
	for _, value := range values {
		state.Push(value)
	}
}

// protectCall is protect for a function and its arguments.
func (s *sandbox) protectCall(call ...glua.LValue) (results []glua.LValue, raised glua.LValue) {
	return s.protect(func(stack *glua.LState) int {
		push(stack, call...)
		stack.Call(len(call)-1, glua.MultRet)
		return stack.GetTop()
	})
}

func (s *sandbox) pcall(state *glua.LState) int {
	state.CheckAny(1)
	results, raised := s.protectCall(valuesOf(state)...)
	return pushOutcome(state, results, raised)
}

func (s *sandbox) xpcall(state *glua.LState) int {
	fn, handler := state.CheckAny(1), state.CheckFunction(2)
	results, raised := s.protectCall(fn)
	if raised != nil {
		var handled []glua.LValue
		if handled, raised = s.protectCall(handler, raised); raised == nil {
			raised = append(handled, glua.LNil)[0]
		}
	}
	return pushOutcome(state, results, raised)
}

func pushOutcome(state *glua.LState, results []glua.LValue, raised glua.LValue) int {
	charge(state, 0) // a spent budget cannot be caught
	if state.Push(glua.LBool(raised == nil)); raised != nil {
		results = []glua.LValue{raised}
	}
	push(state, results...)
	return 1 + len(results)
}
