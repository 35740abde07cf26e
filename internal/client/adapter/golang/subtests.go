package golang

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"flakeward/internal/report/gotest"
)

// stoppedBeforeSubtests reports whether a failed test has subtests in its source that it did not get to.
func (s *source) stoppedBeforeSubtests(t *testRun) bool {
	bodies, byName := s.bodiesOf(t)
	if t.lastChild == nil && byName && slices.ContainsFunc(bodies, s.startsSubtests) {
		return true
	}
	return slices.ContainsFunc(s.explain(cmp.Or(t.late, &t.output).Output()).Entries, func(entry gotest.Entry) bool {
		around := s.around(entry)
		function := innermostFunction(around)
		switch {
		case entry.Kind == gotest.Log, function == nil, s.followsFromSubtest(entry), isCleanup(function, around):
			return false
		case !slices.Contains(bodies, function) && s.isAbove(t, function):
			// If a subtest's own function calls t.Helper, Go gives the line that started it.
			return slices.ContainsFunc(bodies, s.startsSubtests)
		}
		return s.startsSubtestsFrom(function, entry.Line) ||
			slices.ContainsFunc(bodies, func(body ast.Node) bool { return s.startsSubtestsAfterCalling(body, function) })
	})
}

// isAbove reports whether a function may be that of a test around this one.
func (s *source) isAbove(t *testRun, function ast.Node) bool {
	if t.parent == nil {
		return false
	}
	bodies, _ := s.bodiesOf(t.parent)
	return slices.Contains(bodies, function) || s.isAbove(t.parent, function)
}

// bodiesOf returns the functions that a test may be. Unless its name leads to them, they are those of all its
// parent's subtests whose names are worked out as it runs.
func (s *source) bodiesOf(t *testRun) (bodies []ast.Node, byName bool) {
	if t.parent == nil {
		return asNodes(s.functions(t.name)), true
	}
	name := strings.TrimPrefix(t.name, t.parent.name+"/")
	parents, _ := s.bodiesOf(t.parent)
	var unnamed []ast.Node
	for _, parent := range parents {
		for _, run := range s.runsIn(parent, map[ast.Node]bool{}) {
			switch literal, isLiteral := run.Args[0].(*ast.BasicLit); {
			case !isLiteral:
				unnamed = append(unnamed, s.functionsIn(run.Args[1], map[ast.Node]bool{})...)
			case subtestName(literal) == name:
				bodies = append(bodies, s.functionsIn(run.Args[1], map[ast.Node]bool{})...)
			}
		}
	}
	if len(bodies) == 0 {
		bodies = asNodes(s.suiteMethods(name, parents))
	}
	if len(bodies) == 0 {
		return unnamed, false
	}
	return bodies, true
}

// runsIn returns the calls with which a function and its helpers start subtests, without those that the subtests make.
func (s *source) runsIn(function ast.Node, seen map[ast.Node]bool) (runs []*ast.CallExpr) {
	if seen[function] {
		return nil
	}
	seen[function] = true
	ast.Inspect(function, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		if isCall && s.mayStartSubtest(call) {
			runs = append(runs, call)
			return false
		}
		if isCall {
			for _, helper := range s.callees(call) {
				runs = append(runs, s.runsIn(helper, seen)...)
			}
		}
		return true
	})
	return runs
}

// suiteMethods returns the methods that testify would run under a name, of the types that the parent mentions if there are any.
func (s *source) suiteMethods(name string, parents []ast.Node) []*ast.FuncDecl {
	methods := slices.DeleteFunc(s.helpers(s.folder, name), func(f *ast.FuncDecl) bool { return f.Recv.NumFields() == 0 || !strings.HasPrefix(name, "Test") })
	mentioned := slices.DeleteFunc(slices.Clone(methods), func(f *ast.FuncDecl) bool {
		suite := rootOf(f.Recv.List[0].Type)
		return !slices.ContainsFunc(parents, func(parent ast.Node) bool {
			return contains(parent, func(node ast.Node) bool { return isNamed(node, suite.String()) })
		})
	})
	if len(mentioned) > 0 {
		return mentioned
	}
	return methods
}

// mayStartSubtest is startsSubtest for a test or a testify suite under any name.
func (s *source) mayStartSubtest(node ast.Node) bool {
	call, isCall := node.(*ast.CallExpr)
	receiver, name := method(node)
	if !isCall || name != "Run" || len(call.Args) != 2 {
		return false
	}
	function := s.functionAround(call.Pos())
	return startsSubtest(call) || strings.HasSuffix(receiver, ".T()") || function != nil && contains(function, func(node ast.Node) bool {
		field, isField := node.(*ast.Field)
		if !isField || !slices.ContainsFunc(field.Names, func(name *ast.Ident) bool { return name.Name == receiver }) {
			return false
		}
		isSuite := function.Recv.NumFields() > 0 && field == function.Recv.List[0] && strings.HasPrefix(function.Name.Name, "Test")
		return isSuite || types.ExprString(field.Type) == "*testing.T"
	})
}

func (s *source) startsSubtests(code ast.Node) bool { return s.startsSubtestsFrom(code, 0) }

// startsSubtestsFrom reports whether a function starts a subtest after a line. A helper that is called on the line
// counts too, since t.Helper puts its failures there, and so does all of a loop around it, which may have had turns left.
func (s *source) startsSubtestsFrom(function ast.Node, line int) bool {
	return contains(function, func(node ast.Node) bool {
		if body := loopBody(node); body != nil && s.line(body.Pos()) <= line && line <= s.line(body.End()) {
			return s.startsSubtests(body)
		}
		if s.mayStartSubtest(node) {
			return s.line(node.Pos()) > line
		}
		call, isCall := node.(*ast.CallExpr)
		return isCall && s.line(call.End()) >= line && s.leadsTo(call, s.mayStartSubtest, map[ast.Node]bool{})
	})
}

// startsSubtestsAfterCalling reports whether a test starts a subtest after it has called a helper itself.
func (s *source) startsSubtestsAfterCalling(test, helper ast.Node) (found bool) {
	ast.Inspect(test, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		if isCall && s.leadsTo(call, func(other ast.Node) bool { return other == helper }, map[ast.Node]bool{}) {
			found = found || s.startsSubtestsFrom(test, s.line(call.End()))
		}
		switch node.(type) {
		case *ast.FuncLit, *ast.DeferStmt:
			return node == test
		}
		return true
	})
	return found
}

// leadsTo reports whether a call may get to a node, through any number of helpers. What a subtest does is not the caller's.
func (s *source) leadsTo(call *ast.CallExpr, wanted func(ast.Node) bool, seen map[ast.Node]bool) bool {
	return !s.mayStartSubtest(call) && slices.ContainsFunc(s.callees(call), func(helper ast.Node) bool {
		if seen[helper] {
			return false
		}
		seen[helper] = true
		return contains(helper, func(node ast.Node) bool {
			inner, isCall := node.(*ast.CallExpr)
			return wanted(node) || isCall && s.leadsTo(inner, wanted, seen)
		})
	})
}

// isCleanup reports whether a function is handed to t.Cleanup, which runs it after all subtests.
func isCleanup(function ast.Node, around []ast.Node) bool {
	return slices.ContainsFunc(around, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		_, name := method(node)
		return isCall && name == "Cleanup" && len(call.Args) == 1 && call.Args[0] == function
	})
}

func loopBody(node ast.Node) *ast.BlockStmt {
	switch loop := node.(type) {
	case *ast.ForStmt:
		return loop.Body
	case *ast.RangeStmt:
		return loop.Body
	}
	return nil
}

func innermostFunction(around []ast.Node) ast.Node {
	for _, node := range slices.Backward(around) {
		switch node.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return node
		}
	}
	return nil
}
