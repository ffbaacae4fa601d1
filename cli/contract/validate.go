package contract

import (
	"errors"
	"fmt"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	pascalCase = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
	snakeCase  = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
)

// A validator collects every mistake, so that one run shows them all.
type validator struct {
	errs []error
	// taken says what each generated name already stands for.
	taken map[string]string
}

func (v *validator) failf(where, format string, args ...any) {
	v.errs = append(v.errs, fmt.Errorf("%s: %s", where, fmt.Sprintf(format, args...)))
}

// claim reports whether a generated name was still free within its scope.
func (v *validator) claim(where, scope, name string) bool {
	other, taken := v.taken[scope+" "+name]
	switch {
	case !taken:
		v.taken[scope+" "+name] = where
	case other == where:
		v.failf(where, "%s is declared twice", name)
	default:
		v.failf(where, "the generated name %s is also that of %s", name, other)
	}
	return !taken
}

func (v *validator) doc(where, doc string) {
	if strings.ContainsFunc(doc, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		v.failf(where, "doc must be one line of printable text")
	}
}

func (c *Contract) validate() error {
	v := validator{taken: map[string]string{
		"go Groups":     "the list of groups",
		"go Components": "the list of components",
		"file groups":   "the list of groups",
	}}
	if c.Output == (Output{ClassPrefix: c.Output.ClassPrefix}) {
		v.failf("output", `give at least one of "go", "gdscript" and "docs"`)
	}
	if c.Output.Go != "" && !token.IsIdentifier(path.Base(c.Output.Go)) {
		v.failf("output", "the last part of %q must be a Go package name", c.Output.Go)
	}
	for _, g := range c.Groups {
		v.group(g)
	}
	if prefix := c.Output.ClassPrefix; prefix != "" && !pascalCase.MatchString(prefix) {
		v.failf("output", "class_prefix must be in PascalCase")
	}
	for _, component := range c.Components {
		v.component(component)
	}
	return errors.Join(v.errs...)
}

func (v *validator) group(g Group) {
	if !pascalCase.MatchString(g.Name) {
		v.failf(fmt.Sprintf("group %q", g.Name), "a group's name must be in PascalCase")
		return
	}
	if !v.claim(g.Name, "go", g.Name) || !v.claim(g.Name, "file", snake(g.Name)) {
		return
	}
	if len(g.Methods) == 0 {
		v.failf(g.Name, "a group needs at least one method")
	}
	v.doc(g.Name, g.Doc)
	for _, m := range g.Methods {
		v.method(g, m)
	}
}

func (v *validator) method(g Group, m Method) {
	where := g.Name + "." + m.Name
	switch {
	case !snakeCase.MatchString(m.Name):
		v.failf(where, "a method's name must be in snake_case")
		return
	case slices.Contains(gdKeywords, m.Name), slices.Contains(nodeMembers, m.Name):
		v.failf(where, "Godot or the addon already uses this name; choose another")
	case v.claim(where, g.Name, m.Name):
		v.claim(where, g.Name, gdMember(m))
		v.claim(where, "go", goFunc(g, m))
	}
	switch {
	case m.From != "client" && m.From != "server":
		v.failf(where, `from must be "client" or "server", not %q`, m.From)
	case m.FromClient() && (m.Rate <= 0 || m.Burst < 1):
		v.failf(where, "a call from the client needs a rate above 0 and a burst of at least 1")
	case !m.FromClient() && (m.Rate != 0 || m.Burst != 0):
		v.failf(where, "only a call from the client has a rate and a burst")
	}
	if m.Transfer != "reliable" && m.Transfer != "unreliable" {
		v.failf(where, `transfer must be "reliable" or "unreliable", not %q`, m.Transfer)
	}
	v.doc(where, m.Doc)
	for _, arg := range m.Args {
		v.arg(where, arg)
	}
}

func (v *validator) arg(where string, arg Arg) {
	if !snakeCase.MatchString(arg.Name) || slices.Contains(gdKeywords, arg.Name) {
		v.failf(where, "argument %q needs a snake_case name that is not a GDScript keyword", arg.Name)
		return
	}
	v.claim(where, where, goParam(arg.Name))
	if _, ok := argTypes[arg.Type]; !ok {
		v.failf(where, `argument %s has the type %q; write "%[1]s: TYPE" with one of %[3]v`,
			arg.Name, arg.Type, slices.Sorted(maps.Keys(argTypes)))
	}
}
