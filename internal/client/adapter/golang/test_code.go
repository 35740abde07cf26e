package golang

import (
	"bytes"
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// testCode is what a folder declares for tests, which includes any file that imports testing.
type testCode struct {
	// functions holds methods too.
	functions map[string][]*ast.FuncDecl
	variables variables
}

// helpers returns the functions and methods of a name in a folder's test code.
func (s *source) helpers(folder, name string) []*ast.FuncDecl {
	return slices.Clone(s.testCodeIn(folder).functions[name])
}

func (s *source) testCodeIn(folder string) testCode {
	if code, known := s.code[folder]; known {
		return code
	}
	code := testCode{map[string][]*ast.FuncDecl{}, variables{}}
	s.code[folder] = code
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		if !s.isTestCode(name) {
			continue
		}
		for _, declaration := range s.file(name).tree.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				code.functions[function.Name.Name] = append(code.functions[function.Name.Name], function)
			} else {
				code.variables.note(declaration)
			}
		}
	}
	return code
}

func (s *source) isTestCode(name string) bool {
	if filepath.Ext(name) != ".go" {
		return false
	}
	if strings.HasSuffix(name, "_test.go") {
		return filepath.Dir(name) == s.folder
	}
	text, _ := os.ReadFile(name)
	return bytes.Contains(text, []byte(`"testing"`))
}

// importsOf returns a file's imports, by the name under which it has them.
func (s *source) importsOf(file *sourceFile) map[string][]goPackage {
	if file.imports != nil {
		return file.imports
	}
	file.imports = map[string][]goPackage{}
	paths := make([]string, len(file.tree.Imports))
	for i, spec := range file.tree.Imports {
		paths[i], _ = strconv.Unquote(spec.Path.Value)
	}
	found := s.find(paths)
	for i, spec := range file.tree.Imports {
		pkg := found[paths[i]]
		if spec.Name != nil {
			pkg.identifier = spec.Name.Name
		}
		if pkg.folder != "" && pkg.name != "testing" {
			file.imports[pkg.identifier] = append(file.imports[pkg.identifier], pkg)
		}
	}
	return file.imports
}
