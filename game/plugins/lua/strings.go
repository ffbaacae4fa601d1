package lua

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// boundedStrings replace the functions of the string library whose work or
// memory can be far larger than their arguments or results show.
var boundedStrings = map[string]glua.LGFunction{
	"find":   stringFind,
	"match":  stringMatch,
	"gmatch": stringGmatch,
	"gsub":   stringGsub,
	"sub":    stringSub,
	"rep":    stringRep,
	"format": stringFormat,
}

// A builder makes a string within the limit and the budget.
type builder struct {
	state *glua.LState
	text  strings.Builder
}

func (b *builder) add(s string) {
	checkStringSize(b.state, b.text.Len()+len(s))
	charge(b.state, 1+len(s)/bytesPerStep)
	b.text.WriteString(s)
}

func (b *builder) push() int {
	b.state.Push(glua.LString(b.text.String()))
	return 1
}

// concatenate is the .. operator: see [rewrite].
func concatenate(state *glua.LState) int {
	left, right := state.Get(1), state.Get(2)
	if glua.LVCanConvToString(left) && glua.LVCanConvToString(right) {
		a, b := left.String(), right.String()
		chargeString(state, len(a)+len(b))
		state.Push(glua.LString(a + b))
		return 1
	}
	for _, operand := range []glua.LValue{left, right} {
		if method := state.GetMetaField(operand, "__concat"); method != glua.LNil {
			state.Push(call1(state, method, left, right))
			return 1
		}
	}
	state.RaiseError("cannot join a %s and a %s with ..", left.Type(), right.Type())
	return 0
}

// call1 calls fn and returns its first result. An error passes through.
func call1(state *glua.LState, fn glua.LValue, args ...glua.LValue) glua.LValue {
	state.Push(fn)
	push(state, args...)
	state.Call(len(args), 1)
	defer state.Pop(1)
	return state.Get(-1)
}

// startIndex turns a position, counted from 1 or back from -1, into an index of subject.
func startIndex(subject string, start int) int {
	if start < 0 {
		start += len(subject) + 1
	}
	return min(max(start, 1)-1, len(subject))
}

func stringFind(state *glua.LState) int {
	subject, pattern := state.CheckString(1), state.CheckString(2)
	from := startIndex(subject, state.OptInt(3, 1))
	m := newMatcher(state, subject, pattern)
	start, end := 0, noMatch
	if state.ToBool(4) {
		charge(state, (len(subject)-from)/bytesPerStep)
		if i := strings.Index(subject[from:], pattern); i >= 0 {
			start, end = from+i, from+i+len(pattern)
		}
	} else {
		start, end = m.search(from)
	}
	if end == noMatch {
		state.Push(glua.LNil)
		return 1
	}
	state.Push(glua.LNumber(start + 1))
	state.Push(glua.LNumber(end))
	return 2 + m.push(0, start, end)
}

func stringMatch(state *glua.LState) int {
	m := newMatcher(state, state.CheckString(1), state.CheckString(2))
	if start, end := m.search(startIndex(m.subject, state.OptInt(3, 1))); end != noMatch {
		return m.push(1, start, end)
	}
	state.Push(glua.LNil)
	return 1
}

func stringGmatch(state *glua.LState) int {
	// Here, as in Lua 5.1, a leading ^ is no anchor.
	m := &matcher{state: state, subject: state.CheckString(1), pattern: state.CheckString(2)}
	from := 0
	state.Push(state.NewFunction(func(state *glua.LState) int {
		m.state = state // not always the stack that gmatch was called on
		start, end := m.search(from)
		if end == noMatch {
			return 0
		}
		from = max(end, start+1)
		return m.push(1, start, end)
	}))
	return 1
}

func stringGsub(state *glua.LState) int {
	m := newMatcher(state, state.CheckString(1), state.CheckString(2))
	state.CheckTypes(3, glua.LTString, glua.LTNumber, glua.LTTable, glua.LTFunction)
	with, limit := state.Get(3), state.OptInt(4, len(m.subject)+1)
	if m.anchored {
		limit = min(limit, 1)
	}

	out := builder{state: state}
	copied, count := 0, 0
	for from := 0; count < limit; count++ {
		start, end := m.search(from)
		if end == noMatch {
			break
		}
		out.add(m.subject[copied:start])
		m.replace(&out, with, start, end)
		copied, from = end, max(end, start+1)
	}
	out.add(m.subject[copied:])
	out.push()
	state.Push(glua.LNumber(count))
	return 2
}

// replace adds what gsub puts in place of the match from start to end.
func (m *matcher) replace(out *builder, with glua.LValue, start, end int) {
	state := m.state
	var result glua.LValue
	switch with := with.(type) {
	case *glua.LTable:
		result = state.GetTable(with, m.value(0, start, end))
	case *glua.LFunction:
		state.Push(with)
		state.Call(m.push(1, start, end), 1)
		result = state.Get(-1)
		state.Pop(1)
	default:
		m.expand(out, with.String(), start, end)
		return
	}
	switch {
	case glua.LVIsFalse(result):
		out.add(m.subject[start:end])
	case glua.LVCanConvToString(result):
		out.add(result.String())
	default:
		state.RaiseError("gsub cannot put a %s into a string", result.Type())
	}
}

func (m *matcher) expand(out *builder, template string, start, end int) {
	for {
		literal, rest, _ := strings.Cut(template, "%")
		out.add(literal)
		switch {
		case rest == "":
			return
		case rest[0] == '0':
			out.add(m.subject[start:end])
		case isDigit(rest[0]):
			text, _ := m.capture(int(rest[0]-'1'), start, end)
			out.add(text)
		default:
			out.add(rest[:1])
		}
		template = rest[1:]
	}
}

// copyOf gives a part of a string memory of its own. Otherwise one kept byte would
// hold the whole string, which the memory check would not count.
func copyOf(state *glua.LState, part string) glua.LString {
	chargeString(state, len(part))
	return glua.LString(strings.Clone(part))
}

func stringSub(state *glua.LState) int {
	s, first, last := state.CheckString(1), state.CheckInt(2), state.OptInt(3, -1)
	if last < 0 {
		last += len(s) + 1
	}
	last = min(max(last, 0), len(s))
	state.Push(copyOf(state, s[min(startIndex(s, first), last):last]))
	return 1
}

func stringRep(state *glua.LState) int {
	s, count := state.CheckString(1), min(max(state.CheckInt(2), 0), maxString+1)
	chargeString(state, len(s)*count)
	state.Push(glua.LString(strings.Repeat(s, count)))
	return 1
}

// directive is what may follow % in a format: as in C's Lua, widths have at most
// two digits.
var directive = regexp.MustCompile(`^[-+ #0]{0,5}\d{0,2}(\.\d{0,2})?[cdiouxXeEfgGqs%]`)

func stringFormat(state *glua.LState) int {
	out := builder{state: state}
	for format, arg := state.CheckString(1), 2; ; {
		literal, rest, found := strings.Cut(format, "%")
		out.add(literal)
		if !found {
			return out.push()
		}
		spec := directive.FindString(rest)
		switch spec {
		case "":
			state.ArgError(1, "the format has an invalid % directive")
		case "%":
			out.add("%")
		default:
			out.add(formatOne(state, "%"+spec[:len(spec)-1], spec[len(spec)-1], arg))
			arg++
		}
		format = rest[len(spec):]
	}
}

func formatOne(state *glua.LState, flags string, verb byte, arg int) string {
	switch verb {
	case 's', 'q':
		return fmt.Sprintf(flags+string(verb), state.ToStringMeta(state.CheckAny(arg)).String())
	case 'c':
		return string([]byte{byte(state.CheckInt(arg))})
	case 'e', 'E', 'f':
		return fmt.Sprintf(flags+string(verb), float64(state.CheckNumber(arg)))
	case 'g', 'G':
		if !strings.Contains(flags, ".") {
			flags += ".6"
		}
		return fmt.Sprintf(flags+string(verb), float64(state.CheckNumber(arg)))
	case 'i', 'u':
		verb = 'd'
	}
	// A large id is a string of digits, and must not pass through a float.
	n, err := strconv.ParseInt(state.Get(arg).String(), 10, 64)
	if err != nil {
		n = int64(state.CheckNumber(arg))
	}
	return fmt.Sprintf(flags+string(verb), n)
}
