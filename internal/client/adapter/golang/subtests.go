package golang

import (
	"cmp"
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"flakeward/internal/report/gotest"
)

// stoppedBeforeSubtests reports whether a failed test has subtests in its source that it did not get to.
func (s *source) stoppedBeforeSubtests(t *testRun) bool {
	bodies := s.functions(t.name)
	if t.lastChild == nil && slices.ContainsFunc(bodies, func(body *ast.FuncDecl) bool { return s.startsSubtestsFrom(body, 0) }) {
		return true
	}
	return slices.ContainsFunc(s.explain(cmp.Or(t.late, &t.output).Output()).Entries, func(entry gotest.Entry) bool {
		function := innermostFunction(s.around(entry))
		if entry.Kind == gotest.Log || function == nil || s.followsFromSubtest(entry) {
			return false
		}
		return s.startsSubtestsFrom(function, entry.Line) ||
			slices.ContainsFunc(bodies, func(body *ast.FuncDecl) bool { return s.startsSubtestsAfterCalling(body, function) })
	})
}

// startsSubtestsFrom reports whether a function starts a subtest after a line. A helper that is called on the line
// counts too, since t.Helper puts its failures there.
func (s *source) startsSubtestsFrom(function ast.Node, line int) bool {
	return contains(function, func(node ast.Node) bool {
		if startsSubtest(node) {
			return s.line(node.Pos()) > line
		}
		call, isCall := node.(*ast.CallExpr)
		return isCall && s.line(call.End()) >= line && s.leadsTo(call, startsSubtest, map[*ast.FuncDecl]bool{})
	})
}

// startsSubtestsAfterCalling reports whether a test starts a subtest after it has called a helper itself.
func (s *source) startsSubtestsAfterCalling(test *ast.FuncDecl, helper ast.Node) (found bool) {
	ast.Inspect(test, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		if isCall && s.leadsTo(call, func(other ast.Node) bool { return other == helper }, map[*ast.FuncDecl]bool{}) {
			found = found || s.startsSubtestsFrom(test, s.line(call.End()))
		}
		_, isClosure := node.(*ast.FuncLit)
		return !isClosure
	})
	return found
}

// leadsTo reports whether a call may get to a node, through any number of helpers.
func (s *source) leadsTo(call *ast.CallExpr, wanted func(ast.Node) bool, seen map[*ast.FuncDecl]bool) bool {
	return slices.ContainsFunc(s.callees(call), func(helper *ast.FuncDecl) bool {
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

// callees returns the module's helpers that a call may be of. Without types, it goes by name and number of arguments.
func (s *source) callees(call *ast.CallExpr) (found []*ast.FuncDecl) {
	file := s.positions.File(call.Pos()).Name()
	switch called := withoutTypeArguments(call.Fun).(type) {
	case *ast.Ident:
		found = slices.DeleteFunc(s.helpers(filepath.Dir(file), called.Name), func(f *ast.FuncDecl) bool { return f.Recv != nil })
	case *ast.SelectorExpr:
		found = slices.DeleteFunc(s.helpers(filepath.Dir(file), called.Sel.Name), func(f *ast.FuncDecl) bool { return f.Recv == nil })
		for _, spec := range s.file(file).tree.Imports {
			pkg, _ := strconv.Unquote(spec.Path.Value)
			if folder := s.module.folderOf(pkg); folder != "" {
				found = append(found, s.helpers(folder, called.Sel.Name)...)
			}
		}
	}
	return slices.DeleteFunc(found, func(f *ast.FuncDecl) bool { return !takes(f, len(call.Args)) })
}

// helpers returns the functions and methods of a name in a folder's test code, which includes any file that imports testing.
func (s *source) helpers(folder, name string) []*ast.FuncDecl {
	if s.declared == nil {
		s.declared = map[string]map[string][]*ast.FuncDecl{}
	}
	if s.declared[folder] == nil {
		s.declared[folder] = map[string][]*ast.FuncDecl{}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			isTest := strings.HasSuffix(entry.Name(), "_test.go")
			if filepath.Ext(entry.Name()) != ".go" || isTest && folder != s.folder {
				continue
			}
			file := s.file(filepath.Join(folder, entry.Name()))
			if !isTest && !strings.Contains(file.text, `"testing"`) {
				continue
			}
			for _, declaration := range file.tree.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					s.declared[folder][function.Name.Name] = append(s.declared[folder][function.Name.Name], function)
				}
			}
		}
	}
	return slices.Clone(s.declared[folder][name])
}

func withoutTypeArguments(function ast.Expr) ast.Expr {
	switch generic := function.(type) {
	case *ast.IndexExpr:
		return generic.X
	case *ast.IndexListExpr:
		return generic.X
	}
	return function
}

func takes(function *ast.FuncDecl, arguments int) bool {
	parameters := function.Type.Params
	return parameters.NumFields() == arguments || slices.ContainsFunc(parameters.List, func(field *ast.Field) bool {
		_, isVariadic := field.Type.(*ast.Ellipsis)
		return isVariadic
	})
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
