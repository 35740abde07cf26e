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

	"flakeward/internal/core/verdict"
)

// namedFiles is the package that go makes of files on its command line.
const namedFiles = "command-line-arguments"

type goPackage struct {
	name, folder string
	// identifier is what its importers call it.
	identifier string
}

// list returns the packages that the command is for, in its order.
func (s *session) list() (_ []goPackage, err error) {
	if s.listed == nil {
		s.listed, err = s.goList(s.command.packages)
	}
	return s.listed, err
}

// find returns all the packages that have been looked up, by name. One that go cannot find has no folder.
func (s *session) find(names []string) map[string]goPackage {
	if s.found == nil {
		s.found = map[string]goPackage{}
	}
	unknown := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.found[name].name != "" || name == "testing" })
	if len(unknown) == 0 {
		return s.found
	}
	packages, err := s.goList(append([]string{"--"}, unknown...))
	if err != nil {
		s.fail(verdict.Error{Message: "The helpers of a failed test could not be found\n" + err.Error()})
	}
	for _, p := range packages {
		s.found[p.name] = p
	}
	return s.found
}

func (s *session) goList(patterns []string) (packages []goPackage, err error) {
	args := append(s.command.start("list"), "-e", "-find", "-json=false", "-f", "{{.ImportPath}}\t{{.Name}}\t{{.Dir}}")
	for _, f := range s.command.flags {
		if slices.Contains([]string{"asan", "mod", "modfile", "msan", "overlay", "race", "tags"}, f.name) {
			args = append(args, f.words...)
		}
	}
	output, err := exec.CommandContext(context.Background(), s.program, slices.Concat(args, patterns)...).Output()
	if failure, exited := errors.AsType[*exec.ExitError](err); exited {
		return nil, fmt.Errorf("go list failed: %s", failure.Stderr)
	}
	for text := range strings.Lines(string(output)) {
		name, rest, _ := strings.Cut(strings.TrimRight(text, "\r\n"), "\t")
		identifier, folder, _ := strings.Cut(rest, "\t")
		packages = append(packages, goPackage{name, folder, identifier})
	}
	return packages, err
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
				return goPackage{name: string(match[1]), folder: folder}
			}
			break
		}
	}
	return goPackage{}
}
