package golang

import (
	"go/ast"
	"slices"
)

// callees returns the functions that a call may run: those of its name and number of arguments, those that its
// variable holds, and those that it is given. Without types, it errs towards more.
func (s *source) callees(call *ast.CallExpr) []ast.Node {
	seen := map[ast.Node]bool{}
	found := asNodes(slices.DeleteFunc(s.declarationsOf(call.Fun), func(f *ast.FuncDecl) bool { return !takes(f, len(call.Args)) }))
	for _, value := range s.valuesOf(rootOf(call.Fun)) {
		found = append(found, s.functionsIn(value, seen)...)
	}
	for _, argument := range call.Args {
		if _, isName := argument.(*ast.Ident); isName {
			found = append(found, s.functionsIn(argument, seen)...)
		} else {
			found = append(found, asNodes(s.declarationsOf(argument))...)
		}
	}
	return found
}

// declarationsOf returns the functions and methods that an expression may name. A method is looked for in the
// expression's own package, in those of the module that it imports, and in any that its receiver came from.
func (s *source) declarationsOf(expression ast.Expr) (found []*ast.FuncDecl) {
	add := func(folder, name string, method bool) {
		found = append(found, slices.DeleteFunc(s.helpers(folder, name), func(f *ast.FuncDecl) bool { return (f.Recv != nil) != method })...)
	}
	file := s.fileAround(expression.Pos())
	switch named := withoutTypeArguments(expression).(type) {
	case *ast.Ident:
		add(file.folder, named.Name, false)
		for _, pkg := range s.importsOf(file)["."] {
			add(pkg.folder, named.Name, false)
		}
	case *ast.SelectorExpr:
		add(file.folder, named.Sel.Name, true)
		for name, packages := range s.importsOf(file) {
			for _, pkg := range packages {
				if isNamed(named.X, name) {
					add(pkg.folder, named.Sel.Name, false)
				}
				if s.module.folderOf(pkg.name) != "" || s.isMadeBy(named.X, name) {
					add(pkg.folder, named.Sel.Name, true)
				}
			}
		}
	}
	return found
}

// isMadeBy reports whether a value comes from a package's function, or is written as one of its types.
func (s *source) isMadeBy(value ast.Expr, pkg string) bool {
	return slices.ContainsFunc(append(s.valuesOf(rootOf(value)), value), func(origin ast.Expr) bool {
		return contains(origin, func(node ast.Node) bool {
			switch made := node.(type) {
			case *ast.CallExpr:
				node = made.Fun
			case *ast.CompositeLit:
				node = made.Type
			default:
				return false
			}
			selector, isSelector := node.(*ast.SelectorExpr)
			return isSelector && isNamed(selector.X, pkg)
		})
	})
}

// functionsIn returns the functions that a value may be or hold, as a table of cases does.
func (s *source) functionsIn(value ast.Expr, seen map[ast.Node]bool) (found []ast.Node) {
	if seen[value] {
		return nil
	}
	seen[value] = true
	var parts []ast.Expr
	switch v := value.(type) {
	case *ast.FuncLit:
		return []ast.Node{v}
	case *ast.Ident:
		if parts = s.valuesOf(v); parts == nil {
			found = asNodes(s.declarationsOf(v))
		}
	case *ast.CompositeLit:
		parts = v.Elts
	case *ast.KeyValueExpr:
		parts = []ast.Expr{v.Value}
	case *ast.CallExpr:
		if !s.mayStartSubtest(v) {
			parts, found = v.Args, asNodes(slices.DeleteFunc(s.declarationsOf(v.Fun), func(f *ast.FuncDecl) bool { return !makesFunction(f) }))
		}
	default:
		if found = asNodes(s.declarationsOf(v)); operandOf(v) != nil {
			parts = []ast.Expr{operandOf(v)}
		}
	}
	for _, part := range parts {
		found = append(found, s.functionsIn(part, seen)...)
	}
	return found
}

// valuesOf returns all that a variable, or a part of it, is given in the function that uses it, or else by its package.
func (s *source) valuesOf(variable *ast.Ident) []ast.Expr {
	if variable == nil {
		return nil
	}
	if values := s.variablesIn(s.functionAround(variable.Pos()))[variable.Name]; values != nil {
		return slices.Clip(values)
	}
	return slices.Clip(s.testCodeIn(s.fileAround(variable.Pos()).folder).variables[variable.Name])
}

func (s *source) variablesIn(function *ast.FuncDecl) variables {
	if function != nil && s.locals[function] == nil {
		s.locals[function] = variables{}
		s.locals[function].note(function)
	}
	return s.locals[function]
}

// variables holds, by name, what some code's variables are given.
type variables map[string][]ast.Expr

func (v variables) note(code ast.Node) {
	give := func(target ast.Expr, i int, values ...ast.Expr) {
		if name := rootOf(target); name != nil && len(values) > 0 {
			v[name.Name] = append(v[name.Name], values[min(i, len(values)-1)])
		}
	}
	for node := range ast.Preorder(code) {
		switch n := node.(type) {
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				give(target, i, n.Rhs...)
			}
		case *ast.ValueSpec:
			for i, target := range n.Names {
				give(target, i, n.Values...)
			}
		case *ast.RangeStmt:
			give(n.Value, 0, n.X)
		}
	}
}

// rootOf returns the name that an expression such as cases[i].run starts from, or nil.
func rootOf(expression ast.Expr) *ast.Ident {
	for ; expression != nil; expression = operandOf(expression) {
		if name, ok := expression.(*ast.Ident); ok {
			return name
		}
	}
	return nil
}

func operandOf(expression ast.Expr) ast.Expr {
	switch e := expression.(type) {
	case *ast.SelectorExpr:
		return e.X
	case *ast.IndexExpr, *ast.IndexListExpr:
		return withoutTypeArguments(e)
	case *ast.StarExpr:
		return e.X
	case *ast.UnaryExpr:
		return e.X
	case *ast.ParenExpr:
		return e.X
	}
	return nil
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

func isNamed(node ast.Node, name string) bool {
	identifier, ok := node.(*ast.Ident)
	return ok && identifier.Name == name
}

func takes(function *ast.FuncDecl, arguments int) bool {
	parameters := function.Type.Params
	return parameters.NumFields() == arguments || slices.ContainsFunc(parameters.List, func(field *ast.Field) bool {
		_, isVariadic := field.Type.(*ast.Ellipsis)
		return isVariadic
	})
}

func makesFunction(function *ast.FuncDecl) bool {
	return function.Type.Results != nil && contains(function.Type.Results, func(node ast.Node) bool {
		_, isFunction := node.(*ast.FuncType)
		return isFunction
	})
}

func asNodes(functions []*ast.FuncDecl) (nodes []ast.Node) {
	for _, function := range functions {
		nodes = append(nodes, function)
	}
	return nodes
}
