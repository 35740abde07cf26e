package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flakeward/internal/report/gotest"
)

// source answers from a package's files what its output leaves open. Where they do not say, it assumes the worst.
type source struct {
	folder    string
	positions token.FileSet
	files     map[string]*sourceFile
	module    goPackage
	// find looks packages up by their import paths.
	find func(paths []string) map[string]goPackage
	// code is by folder.
	code   map[string]testCode
	locals map[*ast.FuncDecl]variables
}

type sourceFile struct {
	folder, text string
	tree         *ast.File
	// imports is nil until it is needed.
	imports map[string][]goPackage
}

func (s *session) newSource() *source {
	return &source{
		module: s.module, find: s.find,
		files: map[string]*sourceFile{}, code: map[string]testCode{}, locals: map[*ast.FuncDecl]variables{},
	}
}

// file returns an empty file for one that cannot be read, as a helper's in another package cannot.
func (s *source) file(name string) *sourceFile {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.folder, name)
	}
	if s.files[name] == nil {
		text, _ := os.ReadFile(name)
		tree, _ := parser.ParseFile(&s.positions, name, string(text), parser.SkipObjectResolution)
		s.files[name] = &sourceFile{folder: filepath.Dir(name), text: string(text), tree: tree}
	}
	return s.files[name]
}

func (s *source) testFiles() (files []*sourceFile) {
	entries, _ := os.ReadDir(s.folder)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			files = append(files, s.file(entry.Name()))
		}
	}
	return files
}

func (s *source) line(position token.Pos) int { return s.positions.Position(position).Line }

func (s *source) fileAround(position token.Pos) *sourceFile {
	return s.file(s.positions.File(position).Name())
}

// functionAround returns nil outside any.
func (s *source) functionAround(position token.Pos) *ast.FuncDecl {
	for _, declaration := range s.fileAround(position).tree.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Pos() <= position && position < function.End() {
			return function
		}
	}
	return nil
}

// around returns the nodes that reach over an entry's line, the outermost first.
func (s *source) around(entry gotest.Entry) (nodes []ast.Node) {
	if entry.File == "" {
		return nil
	}
	ast.Inspect(s.file(entry.File).tree, func(node ast.Node) bool {
		reaches := node != nil && s.line(node.Pos()) <= entry.Line && entry.Line <= s.line(node.End())
		if reaches {
			nodes = append(nodes, node)
		}
		return reaches
	})
	return nodes
}

// functions returns the package's test functions of a name. Build tags can give it several.
func (s *source) functions(name string) (found []*ast.FuncDecl) {
	for _, file := range s.testFiles() {
		for _, declaration := range file.tree.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == name {
				found = append(found, function)
			}
		}
	}
	return found
}

func (s *source) mayHaveTestMain() bool {
	return len(s.testFiles()) == 0 || len(s.functions("TestMain")) > 0
}

// explain gives the entries their source lines, and tells logs from failures where Go has not.
func (s *source) explain(output gotest.Output) gotest.Output {
	for i, entry := range output.Entries {
		nodes := s.around(entry)
		calls := s.callsOn(nodes, entry.Line)
		if len(calls) == 0 {
			continue
		}
		entry.Source = strings.TrimSpace(strings.Split(s.file(entry.File).text, "\n")[entry.Line-1])
		switch {
		case entry.Kind != gotest.Failure && failsSilentlyAfter(nodes, calls[0]):
			entry.Kind = gotest.Failure
		case entry.Kind == gotest.Unknown && onlyLogs(calls):
			entry.Kind = gotest.Log
		}
		output.Entries[i] = entry
	}
	return output
}

func (s *source) callsOn(nodes []ast.Node, line int) (calls []*ast.CallExpr) {
	for _, node := range nodes {
		if call, ok := node.(*ast.CallExpr); ok && s.line(call.Lparen) == line {
			calls = append(calls, call)
		}
	}
	return calls
}

var space = regexp.MustCompile(`\s`)

func subtestName(literal *ast.BasicLit) string {
	text, _ := strconv.Unquote(literal.Value)
	return space.ReplaceAllString(text, "_")
}

// namesUnder returns the texts in the test files that, as subtests' names, would start with a name and a slash.
func (s *source) namesUnder(name string) (names []string) {
	for _, file := range s.testFiles() {
		for node := range ast.Preorder(file.tree) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING && !isImport(file.tree, literal) {
				if text := subtestName(literal); strings.HasPrefix(text, name+"/") {
					names = append(names, text)
				}
			}
		}
	}
	return names
}

func isImport(file *ast.File, literal *ast.BasicLit) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path == literal })
}
