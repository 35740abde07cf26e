package golang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flakeward/internal/client/adapter"
)

// exitNotFound is a shell's code for a missing program.
const exitNotFound = 127

// init acts as the go command if this program was started under that name. Waiting for main would cost every go command
// the start-up of the whole program, most of which comes after this package's as long as that imports nothing that comes late.
func init() {
	if !isGo(os.Args[0]) {
		return
	}
	code, err := actAsGo(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "flakeward: go could not be started:", err)
		code = exitNotFound
	}
	os.Exit(code)
}

func actAsGo(args []string) (int, error) {
	ownPath := os.Getenv("PATH")
	program := findGo(ownPath)
	if program == "" {
		return 0, errors.New("it is not on the PATH")
	}
	// Version managers put a script in go's place, which must not find this one again.
	if err := os.Setenv("PATH", withoutStandIns(ownPath)); err != nil {
		return 0, err
	}
	folder := os.Getenv(adapter.Variable)
	if _, err := os.Stat(folder); err != nil || inCachedTask() {
		return become(slices.Concat([]string{program}, args))
	}
	command, isTest := parseCommand(args)
	if !isTest {
		return become(keepingStandIn(program, args, ownPath))
	}
	if err := os.Unsetenv(adapter.Variable); err != nil {
		return 0, err
	}
	return test(program, command, folder)
}

// inCachedTask reports whether a workspace tool could remember this command's exit code as a success.
func inCachedTask() bool {
	return slices.ContainsFunc(strings.Fields(os.Getenv(adapter.TaskCachesVariable)), func(mark string) bool {
		return slices.ContainsFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, mark) })
	})
}

// keepingStandIn returns the command line for anything but go test. It is the user's own, except where
// go tool or go run starts gotestsum: both put the real go first on the PATH of what they start.
func keepingStandIn(program string, args []string, ownPath string) []string {
	plain := slices.Concat([]string{program}, args)
	at := 1 + slices.IndexFunc(args[min(1, len(args)):], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if at == 0 || !isGotestsum(args[at]) || slices.Contains(args[:at], "-n") {
		return plain
	}
	switch args[0] {
	case "run":
		if env, err := exec.LookPath("env"); err == nil && !strings.ContainsAny(env+ownPath, `'`) {
			return slices.Insert(plain, 2, fmt.Sprintf("-exec='%s' 'PATH=%s'", env, ownPath))
		}
	case "tool":
		built, err := exec.CommandContext(context.Background(), program, slices.Concat([]string{"tool", "-n"}, args[1:at+1])...).Output()
		if tool := strings.TrimSpace(string(built)); err == nil && filepath.IsAbs(tool) && os.Setenv("PATH", ownPath) == nil {
			return slices.Concat([]string{tool}, args[at+1:])
		}
	}
	return plain
}

func isGotestsum(pkg string) bool {
	pkg, _, _ = strings.Cut(pkg, "@")
	return path.Base(pkg) == "gotestsum"
}
