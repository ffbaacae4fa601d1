package lua

import (
	"reflect"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// The locals that hold [concatenate] and [length]. No script can spell them.
const (
	concatName = "(concat)"
	lengthName = "(length)"
)

// maxNesting bounds the depth of the syntax tree, which the compiler recurses on.
const maxNesting = 1000

// rewrite turns each a .. b into a call of the chunk's first argument, and each #a
// into one of its second. The interpreter's own .. has no limit, so that forty
// doublings fill any memory, and its # stops counting at the end of the array part.
// rewrite also refuses number literals that would silently lose digits.
func rewrite(chunk []ast.Stmt) ([]ast.Stmt, error) {
	if err := rewriteValue(reflect.ValueOf(chunk), 0); err != nil {
		return nil, err
	}
	receive := &ast.LocalAssignStmt{Names: []string{concatName, lengthName}, Exprs: []ast.Expr{&ast.Comma3Expr{}}}
	return append([]ast.Stmt{receive}, chunk...), nil
}

// rewriteValue walks by reflection because package ast has forty kinds of node
// and no visitor.
func rewriteValue(v reflect.Value, depth int) error {
	switch v.Kind() {
	case reflect.Interface:
		if v.IsNil() {
			return nil
		}
		node := v.Interface().(ast.PositionHolder)
		if depth > maxNesting {
			return mistakeAt(node, "", "the code is nested too deeply")
		}
		switch node := node.(type) {
		case *ast.NumberExpr:
			if losesDigits(node.Value) {
				return mistakeAt(node, node.Value, tooLarge)
			}
		case *ast.StringConcatOpExpr:
			v.Set(reflect.ValueOf(callOf(concatName, node, node.Lhs, node.Rhs)))
		case *ast.UnaryLenOpExpr:
			v.Set(reflect.ValueOf(callOf(lengthName, node, node.Expr, &ast.FalseExpr{})))
		case *ast.ArithmeticOpExpr:
			if list, ok := node.Lhs.(*ast.UnaryLenOpExpr); ok && isPlusOne(node) {
				node.Lhs = callOf(lengthName, list, list.Expr, &ast.TrueExpr{})
			}
		}
		return rewriteValue(v.Elem(), depth+1)
	case reflect.Pointer:
		return rewriteValue(v.Elem(), depth)
	case reflect.Slice:
		for i := range v.Len() {
			if err := rewriteValue(v.Index(i), depth); err != nil {
				return err
			}
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			if err := rewriteValue(field, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

func isPlusOne(op *ast.ArithmeticOpExpr) bool {
	number, ok := op.Rhs.(*ast.NumberExpr)
	return ok && op.Operator == "+" && number.Value == "1"
}

// callOf returns a call of a local function, to stand in place of op.
func callOf(function string, op ast.Expr, args ...ast.Expr) ast.Expr {
	name := &ast.IdentExpr{Value: function}
	// AdjustRet keeps "return a .. b" from being a tail call, which would drop
	// the line from an error.
	call := &ast.FuncCallExpr{Func: name, Args: args, AdjustRet: true}
	for _, node := range []ast.Expr{name, call} {
		node.SetLine(op.Line())
		node.SetLastLine(op.LastLine())
	}
	return call
}

func mistakeAt(node ast.PositionHolder, token, message string) error {
	return &parse.Error{Pos: ast.Position{Line: node.Line()}, Token: token, Message: message}
}
