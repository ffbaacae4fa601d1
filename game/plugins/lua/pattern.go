package lua

import (
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// The interpreter's own matcher cannot be interrupted, and one pattern can keep
// it busy for hours. This one pays for every move from the script's budget.

const (
	maxCaptures = 32
	// maxPatternDepth bounds the matcher's recursion, which goes one deeper for
	// each capture and each repeated item in the pattern.
	maxPatternDepth = 200
	noMatch         = -1
)

// What a capture has in place of an end.
const (
	stillOpen    = -1
	positionOnly = -2
)

type capture struct{ start, end int }

// A matcher matches one Lua pattern against one subject.
type matcher struct {
	state            *glua.LState
	subject, pattern string
	anchored         bool
	captures         []capture
	depth            int
}

func newMatcher(state *glua.LState, subject, pattern string) *matcher {
	pattern, anchored := strings.CutPrefix(pattern, "^")
	return &matcher{state: state, subject: subject, pattern: pattern, anchored: anchored}
}

// search returns the bounds of the first match that starts at from or later.
func (m *matcher) search(from int) (start, end int) {
	for start = from; start <= len(m.subject); start++ {
		m.captures, m.depth = m.captures[:0], 0
		if end = m.match(start, 0); end != noMatch || m.anchored {
			return start, end
		}
	}
	return start, noMatch
}

// match matches the pattern from index p at index s of the subject, and returns
// where the match ends.
func (m *matcher) match(s, p int) int {
	if m.depth++; m.depth > maxPatternDepth {
		m.state.RaiseError("the pattern is too complex")
	}
	defer func() { m.depth-- }()

	for s != noMatch && p < len(m.pattern) {
		charge(m.state, 1)
		switch rest := m.pattern[p:]; {
		case strings.HasPrefix(rest, "()"):
			return m.open(s, p+2, positionOnly)
		case rest[0] == '(':
			return m.open(s, p+1, stillOpen)
		case rest[0] == ')':
			return m.close(s, p+1)
		case rest == "$":
			return onlyIf(s == len(m.subject), s)
		case strings.HasPrefix(rest, "%b"):
			s, p = m.balanced(s, rest[2:]), p+4
		case strings.HasPrefix(rest, "%f["):
			set := m.item(p + 2)
			s, p = onlyIf(!inItem(set, m.byteAt(s-1)) && inItem(set, m.byteAt(s)), s), p+2+len(set)
		case len(rest) > 1 && rest[0] == '%' && isDigit(rest[1]):
			earlier := m.text(int(rest[1]) - '1')
			charge(m.state, len(earlier)/bytesPerStep)
			s, p = onlyIf(strings.HasPrefix(m.subject[s:], earlier), s+len(earlier)), p+2
		default:
			item := m.item(p)
			if p += len(item); p < len(m.pattern) && strings.IndexByte("?*+-", m.pattern[p]) >= 0 {
				return m.repeat(s, item, m.pattern[p], p+1)
			}
			s = onlyIf(m.accepts(item, s), s+1)
		}
	}
	return s
}

func onlyIf(matched bool, end int) int {
	if matched {
		return end
	}
	return noMatch
}

func (m *matcher) repeat(s int, item string, quantifier byte, p int) int {
	if quantifier == '-' {
		for ; ; s++ {
			if end := m.match(s, p); end != noMatch || !m.accepts(item, s) {
				return end
			}
		}
	}
	least, last := s, s
	if quantifier == '+' {
		least++
	}
	for (quantifier != '?' || last == s) && m.accepts(item, last) {
		last++
	}
	for ; last >= least; last-- {
		if end := m.match(last, p); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *matcher) open(s, p, end int) int {
	if len(m.captures) == maxCaptures {
		m.state.RaiseError("the pattern has too many captures")
	}
	m.captures = append(m.captures, capture{s, end})
	if end = m.match(s, p); end == noMatch {
		m.captures = m.captures[:len(m.captures)-1]
	}
	return end
}

func (m *matcher) close(s, p int) int {
	i := len(m.captures) - 1
	for i >= 0 && m.captures[i].end != stillOpen {
		i--
	}
	if i < 0 {
		m.state.RaiseError("the pattern has a ) with no (")
	}
	m.captures[i].end = s
	end := m.match(s, p)
	if end == noMatch {
		m.captures[i].end = stillOpen
	}
	return end
}

func (m *matcher) balanced(s int, pair string) int {
	if len(pair) < 2 {
		m.state.RaiseError("the pattern has a balance with fewer than two characters")
	}
	if s == len(m.subject) || m.subject[s] != pair[0] {
		return noMatch
	}
	for depth, i := 1, s+1; i < len(m.subject); i++ {
		charge(m.state, 1)
		switch m.subject[i] {
		case pair[1]:
			if depth--; depth == 0 {
				return i + 1
			}
		case pair[0]:
			depth++
		}
	}
	return noMatch
}

// item returns the part of the pattern at p that stands for one character: a
// literal, a dot, a %class or a [set].
func (m *matcher) item(p int) string {
	rest := m.pattern[p:]
	switch rest[0] {
	case '%':
		if len(rest) < 2 {
			m.state.RaiseError("the pattern ends with a percent sign")
		}
		return rest[:2]
	case '[':
		first := len(rest) - len(strings.TrimPrefix(rest[1:], "^")) // where ] is a member, not the end
		for i := first; i < len(rest); i++ {
			if rest[i] == '%' {
				i++
			} else if rest[i] == ']' && i > first {
				charge(m.state, i/bytesPerStep)
				return rest[:i+1]
			}
		}
		m.state.RaiseError("the pattern has a [ with no ]")
	}
	return rest[:1]
}

func (m *matcher) accepts(item string, s int) bool {
	charge(m.state, 1+len(item)/bytesPerStep)
	return s < len(m.subject) && inItem(item, m.subject[s])
}

// byteAt gives NUL beyond either end of the subject, as frontiers require.
func (m *matcher) byteAt(s int) byte {
	if s < 0 || s >= len(m.subject) {
		return 0
	}
	return m.subject[s]
}

// text returns the text of a closed capture.
func (m *matcher) text(i int) string {
	if i < 0 || i >= len(m.captures) || m.captures[i].end < 0 {
		m.state.RaiseError("the pattern has no finished capture %d", i+1)
	}
	return m.subject[m.captures[i].start:m.captures[i].end]
}

// value returns capture i of the match from start to end. In a pattern with no
// captures, the first is the whole match.
func (m *matcher) value(i, start, end int) glua.LValue {
	text, position := m.capture(i, start, end)
	if position > 0 {
		return glua.LNumber(position)
	}
	return copyOf(m.state, text)
}

// capture is value without the copy. The position is 0 for a capture of text.
func (m *matcher) capture(i, start, end int) (text string, position int) {
	switch {
	case i == 0 && len(m.captures) == 0:
		return m.subject[start:end], 0
	case i < len(m.captures) && m.captures[i].end == positionOnly:
		position = m.captures[i].start + 1
		return strconv.Itoa(position), position
	}
	return m.text(i), 0
}

// push pushes at least this many captures, and returns how many.
func (m *matcher) push(least, start, end int) int {
	n := max(least, len(m.captures))
	for i := range n {
		m.state.Push(m.value(i, start, end))
	}
	return n
}

func inItem(item string, c byte) bool {
	switch item[0] {
	case '.':
		return true
	case '%':
		return inClass(item[1], c)
	case '[':
		members, negated := strings.CutPrefix(item[1:len(item)-1], "^")
		return inSet(members, c) != negated
	}
	return item[0] == c
}

func inSet(members string, c byte) bool {
	for members != "" {
		found, width := members[0] == c, 1
		if len(members) > 1 && members[0] == '%' {
			found, width = inClass(members[1], c), 2
		} else if len(members) > 2 && members[1] == '-' {
			found, width = members[0] <= c && c <= members[2], 3
		}
		if found {
			return true
		}
		members = members[width:]
	}
	return false
}

func inClass(class, c byte) bool {
	const lowerCase = 0x20
	letter := 'a' <= c|lowerCase && c|lowerCase <= 'z'
	var in bool
	switch class | lowerCase {
	case 'a':
		in = letter
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = isDigit(c)
	case 'l':
		in = letter && c&lowerCase != 0
	case 'p':
		in = '!' <= c && c <= '~' && !letter && !isDigit(c)
	case 's':
		in = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		in = letter && c&lowerCase == 0
	case 'w':
		in = letter || isDigit(c)
	case 'x':
		in = isDigit(c) || letter && c|lowerCase <= 'f'
	case 'z':
		in = c == 0
	default:
		return class == c
	}
	return in == (class&lowerCase != 0) // a capital is the class's complement
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
