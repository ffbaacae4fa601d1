package movement

import (
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// On arm64 the compiler fuses a product with an addition, which rounds once where
// GDScript rounds twice. It does so across variables and inlined calls, unless the
// product is converted. The vectors would not notice on amd64.
func TestNoProductOfTheStepCanBeFused(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-export", "-f", "{{.ImportPath}}={{.Export}}", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		exports[path] = file
	}
	set := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(set, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}

	products := 0
	for dir, checked := range map[string][]string{
		".":          {"move.go", "step.go", "state.go", "custom.go", "island.go", "level.go", "capsule.go", "face.go"},
		"../terrain": {"terrain.go", "trees.go", "land.go"},
		"../level":   {"level.go"},
	} {
		names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		var files []*ast.File
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(set, name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		if _, err := config.Check(dir, set, files, info); err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			if !slices.Contains(checked, filepath.Base(set.File(file.Pos()).Name())) {
				continue
			}
			ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
				if isProduct(info, n) {
					if products++; !isRounded(info, stack) {
						t.Errorf("%s: wrap the product in float64()", set.Position(n.Pos()))
					}
				}
				return true
			})
		}
	}
	if products < 100 {
		t.Errorf("found only %d products", products)
	}
}

// isProduct counts a division by a power of two, which is compiled as a product.
func isProduct(info *types.Info, n ast.Node) bool {
	isFloat := func(e ast.Expr) bool { return info.TypeOf(e) == types.Typ[types.Float64] && info.Types[e].Value == nil }
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Tok == token.MUL_ASSIGN && isFloat(n.Lhs[0])
	case *ast.BinaryExpr:
		if divisor := info.Types[n.Y].Value; n.Op == token.QUO && divisor != nil && isFloat(n) {
			value, _ := constant.Float64Val(divisor)
			fraction, _ := math.Frexp(value)
			return fraction == 0.5
		}
		return n.Op == token.MUL && isFloat(n)
	}
	return false
}

// isRounded reports whether what takes a product, the last of stack, cannot add to it.
func isRounded(info *types.Info, stack []ast.Node) bool {
	switch parent := stack[len(stack)-1].(type) {
	case *ast.ParenExpr:
		return isRounded(info, stack[:len(stack)-1])
	case *ast.BinaryExpr:
		return parent.Op != token.ADD && parent.Op != token.SUB
	case *ast.CallExpr:
		return info.Types[parent.Fun].IsType()
	}
	return false
}
