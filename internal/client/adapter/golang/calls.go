package golang

import (
	"go/ast"
	"go/types"
	"slices"

	"flakeward/internal/report/gotest"
)

// method returns the receiver and the name of a call such as t.Log().
func method(node ast.Node) (receiver, name string) {
	if statement, ok := node.(*ast.ExprStmt); ok {
		node = statement.X
	}
	if call, ok := node.(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			return types.ExprString(selector.X), selector.Sel.Name
		}
	}
	return "", ""
}

// onlyLogs reports whether a line's calls are a t.Log, and others within it that are not given the test.
func onlyLogs(calls []*ast.CallExpr) bool {
	test, name := method(calls[0])
	isTest := func(arg ast.Expr) bool { return types.ExprString(arg) == test }
	return (name == "Log" || name == "Logf") && !slices.ContainsFunc(calls[1:], func(call *ast.CallExpr) bool {
		return call.Pos() > calls[0].End() || slices.ContainsFunc(call.Args, isTest)
	})
}

// failsSilentlyAfter reports whether the statement after a call is t.Fail or t.FailNow, so that the call gives its reason.
func failsSilentlyAfter(around []ast.Node, call *ast.CallExpr) bool {
	for _, node := range slices.Backward(around) {
		var statements []ast.Stmt
		switch block := node.(type) {
		case *ast.BlockStmt:
			statements = block.List
		case *ast.CaseClause:
			statements = block.Body
		case *ast.CommClause:
			statements = block.Body
		}
		if next := slices.IndexFunc(statements, func(s ast.Stmt) bool { return s.Pos() > call.End() }); next >= 0 {
			_, name := method(statements[next])
			return name == "Fail" || name == "FailNow"
		}
		if statements != nil {
			break
		}
	}
	return false
}

// startsSubtest recognizes t.Run, and the Run of a testify suite and of its package.
func startsSubtest(node ast.Node) bool {
	call, isCall := node.(*ast.CallExpr)
	receiver, name := method(node)
	if !isCall || name != "Run" || len(call.Args) != 2 {
		return false
	}
	if body, ok := call.Args[1].(*ast.FuncLit); ok && body.Type.Results == nil && body.Type.Params.NumFields() == 0 {
		return receiver == "s" || receiver == "suite"
	}
	return receiver == "t" || receiver == "suite" || takesTest(call.Args[1])
}

func takesTest(expression ast.Expr) bool {
	function, ok := expression.(*ast.FuncLit)
	return ok && function.Type.Params.NumFields() == 1 && types.ExprString(function.Type.Params.List[0].Type) == "*testing.T"
}

func contains(root ast.Node, wanted func(ast.Node) bool) bool {
	for node := range ast.Preorder(root) {
		if wanted(node) {
			return true
		}
	}
	return false
}

// followsFromSubtest reports whether an entry is a parent's answer to its subtest's failure, as in
// `if !t.Run(…) { t.Fatal(…) }`, `require.True(t, ok)` or `if t.Failed() { dump(t) }`.
func (s *source) followsFromSubtest(entry gotest.Entry) bool {
	nodes := s.around(entry)
	isOutcome := outcomesIn(nodes)
	return slices.ContainsFunc(nodes, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.IfStmt:
			return entry.Line >= s.line(n.Body.Pos()) && isOutcome(n.Cond)
		case *ast.CallExpr:
			return s.line(n.Lparen) == entry.Line && len(n.Args) > 1 && isOutcome(n.Args[1])
		}
		return false
	})
}

// outcomesIn returns a test for the expressions that say no more than how subtests went.
func outcomesIn(around []ast.Node) func(ast.Expr) bool {
	variables := map[string]bool{}
	for _, node := range around {
		if function, ok := node.(*ast.FuncDecl); ok {
			for inner := range ast.Preorder(function) {
				if assignment, ok := inner.(*ast.AssignStmt); ok {
					noteOutcomes(assignment, variables)
				}
			}
		}
	}
	return func(expression ast.Expr) bool {
		if negation, ok := expression.(*ast.UnaryExpr); ok {
			expression = negation.X
		}
		receiver, name := method(expression)
		return startsSubtest(expression) || name == "Failed" && (receiver == "t" || receiver == "s.T()") || variables[types.ExprString(expression)]
	}
}

// noteOutcomes keeps true for a variable only while it is given nothing but subtests' outcomes.
func noteOutcomes(assignment *ast.AssignStmt, variables map[string]bool) {
	for _, target := range assignment.Lhs {
		always, seen := variables[types.ExprString(target)]
		variables[types.ExprString(target)] = len(assignment.Lhs) == 1 && startsSubtest(assignment.Rhs[0]) && (always || !seen)
	}
}
