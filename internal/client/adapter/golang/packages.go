package golang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// namedFiles is the package that go makes of files on its command line.
const namedFiles = "command-line-arguments"

type goPackage struct{ name, folder string }

// list returns the packages that the command is for, in its order.
func (s *session) list() ([]goPackage, error) {
	if s.listed != nil {
		return s.listed, nil
	}
	args := append(s.command.start("list"), "-e", "-find", "-json=false", "-f", "{{.ImportPath}}\t{{.Dir}}")
	for _, f := range s.command.flags {
		if slices.Contains([]string{"asan", "mod", "modfile", "msan", "overlay", "race", "tags"}, f.name) {
			args = append(args, f.words...)
		}
	}
	output, err := exec.CommandContext(context.Background(), s.program, slices.Concat(args, s.command.packages)...).Output()
	if failure, exited := errors.AsType[*exec.ExitError](err); exited {
		return nil, fmt.Errorf("go list failed: %s", failure.Stderr)
	}
	for text := range strings.Lines(string(output)) {
		name, folder, _ := strings.Cut(strings.TrimRight(text, "\r\n"), "\t")
		s.listed = append(s.listed, goPackage{name, folder})
	}
	return s.listed, err
}

// folderOf returns a package's folder, or "" if go cannot say. For the module at hand that takes no process.
func (s *session) folderOf(pkg string) string {
	if folder := s.module.folderOf(pkg); folder != "" {
		return folder
	}
	packages, _ := s.list()
	if i := slices.IndexFunc(packages, func(p goPackage) bool { return p.name == pkg }); i >= 0 {
		return packages[i].folder
	}
	return ""
}

// folderOf returns the folder of a package at or under this one, or "".
func (p goPackage) folderOf(pkg string) string {
	if rest, found := strings.CutPrefix(pkg+"/", p.name+"/"); found {
		if info, err := os.Stat(filepath.Join(p.folder, rest)); err == nil && info.IsDir() {
			return filepath.Join(p.folder, rest)
		}
	}
	return ""
}

// operands returns what names one of the command's packages to go.
func (c *command) operands(pkg string) []string {
	if pkg == namedFiles || len(c.packages) == 0 {
		return c.packages
	}
	return []string{pkg}
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// moduleAround returns the root package of the module that holds a folder, if there is one.
func moduleAround(folder string) goPackage {
	folder, err := filepath.Abs(folder)
	for ; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if text, err := os.ReadFile(filepath.Join(folder, "go.mod")); err == nil {
			if match := moduleLine.FindSubmatch(text); match != nil {
				return goPackage{string(match[1]), folder}
			}
			break
		}
	}
	return goPackage{}
}
