package content

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// maxDepth is how deeply tables and arrays may be nested.
const maxDepth = 32

type position struct {
	file string
	line int
}

func (p position) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

// A node is a TOML value that remembers where it was written. Exactly one of
// table, list and scalar is not nil.
type node struct {
	position
	table  map[string]*node
	list   []*node
	scalar any
}

// entries yields a table's keys and values, in order of key.
func (n *node) entries() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		for _, key := range slices.Sorted(maps.Keys(n.table)) {
			if !yield(key, n.table[key]) {
				return
			}
		}
	}
}

// parse reads one file. On failure it returns the line of the mistake.
//
// go-toml gives either values or positions, so this takes the values and then
// walks the syntax to put a line on each.
func parse(file string, text []byte) (root *node, line int, err error) {
	if line := firstInvalidLine(text); line > 0 {
		return nil, line, errors.New("this is not UTF-8; save the file with that encoding")
	}
	if line, err := checkSize(text); err != nil {
		return nil, line, err
	}
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		line, err := explainSyntax(text, err)
		return nil, line, err
	}
	l := locator{file: file, opened: map[*node]int{}}
	for i, b := range text {
		if b == '\n' {
			l.lineEnds = append(l.lineEnds, i)
		}
	}
	root = newNode(values)
	l.document(root, text)
	if deep := root.at(maxDepth + 1); deep != nil {
		return nil, deep.line, errTooDeep
	}
	return root, 0, nil
}

// explainSyntax returns the line and cause of go-toml's error. That names only
// the first byte of a character such as a curly quote, which an editor has put
// in and the author cannot see, so this says which it is.
func explainSyntax(text []byte, err error) (line int, cause error) {
	cause = errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return 1, cause
	}
	line, column := syntax.Position()
	lines := bytes.SplitN(text, []byte("\n"), line+1)
	if at := lines[min(line, len(lines))-1]; column >= 1 && column <= len(at) {
		if r, size := utf8.DecodeRune(at[column-1:]); size > 1 {
			cause = fmt.Errorf("%#U may stand only in text or a comment; use plain spaces, quotes and letters here", r)
		}
	}
	return line, cause
}

func firstInvalidLine(text []byte) int {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return number
		}
	}
	return 0
}

func newNode(value any) *node {
	switch value := value.(type) {
	case map[string]any:
		n := &node{table: make(map[string]*node, len(value))}
		for key, child := range value {
			n.table[key] = newNode(child)
		}
		return n
	case []any:
		n := &node{list: make([]*node, len(value))}
		for i, child := range value {
			n.list[i] = newNode(child)
		}
		return n
	default:
		return &node{scalar: value}
	}
}

// at returns some node that is depth levels below n, or nil.
func (n *node) at(depth int) *node {
	if depth == 0 {
		return n
	}
	for _, child := range slices.AppendSeq(slices.Clip(n.list), maps.Values(n.table)) {
		if deep := child.at(depth - 1); deep != nil {
			return deep
		}
	}
	return nil
}

// A locator puts positions on the tree of a document that is known to be valid.
type locator struct {
	file     string
	lineEnds []int
	// opened counts the [[headers]] seen so far of each array of tables.
	opened map[*node]int
}

func (l *locator) document(root *node, text []byte) {
	var parser unstable.Parser
	parser.Reset(text)
	table := root
	for parser.NextExpression() {
		expr := parser.Expression()
		if expr.Kind == unstable.KeyValue {
			l.value(l.follow(table, expr), expr.Value())
		} else {
			table = l.follow(root, expr)
		}
	}
}

// follow returns the node that expr's dotted key leads to from n.
func (l *locator) follow(n *node, expr *unstable.Node) *node {
	for keys := expr.Key(); keys.Next(); {
		key := keys.Node()
		n = n.table[string(key.Data)]
		l.place(n, key.Raw)
		if keys.IsLast() && expr.Kind == unstable.ArrayTable {
			l.opened[n]++
		}
		if count := l.opened[n]; count > 0 {
			n = n.list[count-1]
			l.place(n, key.Raw)
		}
	}
	return n
}

func (l *locator) value(n *node, syntax *unstable.Node) {
	children := syntax.Children()
	for i := 0; children.Next(); i++ {
		child := children.Node()
		if syntax.Kind == unstable.InlineTable {
			l.value(l.follow(n, child), child.Value())
			continue
		}
		element := n.list[i]
		if child.Raw.Length > 0 {
			l.place(element, child.Raw)
		} else {
			element.position = n.position // The parser gives no range for an array.
		}
		l.value(element, child)
	}
}

// place gives n its position, unless it was mentioned earlier in the file.
func (l *locator) place(n *node, at unstable.Range) {
	if n.line == 0 {
		n.position = position{l.file, 1 + sort.SearchInts(l.lineEnds, int(at.Offset))}
	}
}
