// Package golang is the adapter for go test and gotestsum.
//
// Go has no hook, so this program stands in for go, first on the PATH. It runs the real go test with -json, and
// where a failure is excused, proves that nothing hid behind it by running the package again without that test.
// The other way in, GOFLAGS=-exec, would turn Go's test cache off. Reading -v=test2json would be no faster, since go
// still wakes for each line, and that names a package only after its tests, in a line that a test can print too.
package golang

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"flakeward/internal/client/adapter"
)

// markerFile tells a stand-in's folder from the others on the PATH.
const markerFile = "flakeward-go.txt"

const pathSeparator = string(os.PathListSeparator)

// Attach puts the stand-in first on the PATH, if there is a go to stand in for.
func Attach(launch *adapter.Launch) error {
	found := findGo(launch.Getenv("PATH"))
	if found == "" {
		return nil
	}
	standIn, err := install(launch)
	if err != nil {
		return err
	}
	launch.Prepend("PATH", filepath.Dir(standIn), pathSeparator)
	if program := launch.Args[0]; program == "go" || program == goProgram || isGo(program) && sameFile(program, found) {
		launch.Args[0] = standIn
	}
	return nil
}

func install(launch *adapter.Launch) (standIn string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	identity, err := identify(self)
	if err != nil {
		return "", err
	}
	// Not fstest.MapFS: importing it would delay the stand-in's start.
	files, err := os.MkdirTemp(launch.Scratch, "go-")
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(files, markerFile), []byte(identity), 0o644); err != nil {
		return "", err
	}
	folder, err := launch.Unpack(os.DirFS(files))
	if err != nil {
		return "", err
	}
	standIn = filepath.Join(folder, goProgram)
	if err := link(self, standIn); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return standIn, nil
}

func isGo(program string) bool { return strings.TrimSuffix(filepath.Base(program), ".exe") == "go" }

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// withoutStandIns returns a PATH as it was before any run, this one or one around it, changed it.
func withoutStandIns(path string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(path, pathSeparator), func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, markerFile))
		return err == nil
	}), pathSeparator)
}

// findGo returns the real go on a PATH, or "".
func findGo(path string) string {
	for _, folder := range filepath.SplitList(withoutStandIns(path)) {
		file, err := filepath.Abs(filepath.Join(folder, goProgram))
		if err != nil {
			continue
		}
		if found, err := exec.LookPath(file); err == nil {
			return found
		}
	}
	return ""
}
