package compat

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/waystone-mmo/waystone"

var publicPackages = []string{".", "./game", "./game/login", "./game/pages", "./game/ui", "./game/gametest", "./pagetest", "./game/plugins/..."}

func TestGoAPI(t *testing.T) {
	t.Parallel()
	compiled := map[string]string{}
	var public []string
	for _, line := range goList(t, runtime.GOOS, append([]string{"-deps", "-export", "-f", "{{.ImportPath}} {{.DepOnly}} {{.Export}}"}, publicPackages...)...) {
		fields := strings.SplitN(line, " ", 3)
		compiled[fields[0]] = fields[2]
		if fields[1] == "false" && !strings.Contains(fields[0], "/internal") {
			public = append(public, fields[0])
		}
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var facts []string
	for _, path := range public {
		pkg, err := packages.Import(path)
		check(t, err)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				for _, fact := range describe(pkg.Scope().Lookup(name)) {
					facts = append(facts, "waystone"+strings.TrimPrefix(path, module)+"."+name+fact)
				}
			}
		}
	}
	hold(t, "go.txt", facts)
}

// describe lists what a user's code can depend on in object.
func describe(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		facts := []string{" const " + spell(object.Type())}
		// A limit may be raised, and a message reworded.
		if !strings.HasPrefix(object.Name(), "Max") && !strings.HasPrefix(object.Name(), "Err") {
			facts = append(facts, " = "+object.Val().ExactString())
		}
		return facts
	case *types.Var:
		return []string{" var " + spell(object.Type())}
	case *types.Func:
		return []string{" " + spell(object.Type())}
	}
	t := object.Type()
	var facts, methods []string
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if name := method.Obj().Name(); !slices.Contains(methods, name) {
				methods = append(methods, name)
				if method.Obj().Exported() {
					facts = append(facts, "."+name+" "+spell(method.Type()))
					if receiver == t && !types.IsInterface(t) {
						facts = append(facts, "."+name+" needs no pointer")
					}
				}
			}
		}
	}
	switch under := t.Underlying().(type) {
	case *types.Struct:
		facts = append(facts, " struct")
		for field := range under.Fields() {
			if field.Exported() {
				facts = append(facts, "."+field.Name()+" field "+spell(field.Type()))
			}
		}
	case *types.Interface:
		facts = append(facts, " interface")
		// One that a user can implement may not gain a method either.
		if !slices.ContainsFunc(methods, func(name string) bool { return !token.IsExported(name) }) {
			facts = append(facts, fmt.Sprint(" has only ", methods))
		}
	default:
		facts = append(facts, " type "+spell(under))
	}
	return facts
}

// spell writes a type without the names of parameters, which may change.
func spell(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, qualify)
	}
	list := func(tuple *types.Tuple) string {
		var items []string
		for v := range tuple.Variables() {
			items = append(items, spell(v.Type()))
		}
		return "(" + strings.Join(items, ", ") + ")"
	}
	text := "func"
	for param := range signature.TypeParams().TypeParams() {
		text += "[" + spell(param) + " " + spell(param.Constraint()) + "]"
	}
	text += list(signature.Params())
	if signature.Variadic() {
		text += " variadic"
	}
	if signature.Results().Len() > 0 {
		text += " " + list(signature.Results())
	}
	return text
}

// qualify tells apart others' packages of one name, such as the two of rand.
func qualify(pkg *types.Package) string {
	if strings.HasPrefix(pkg.Path(), module) {
		return pkg.Name()
	}
	return pkg.Path()
}
