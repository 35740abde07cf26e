// Package cli holds the commands of the flakeward binary that act as a client, and the root that all commands share.
package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"flakeward/internal/core/version"
)

const (
	clientGroup = "client"
	serverGroup = "server"
)

func clientCommands(env Env) []*cobra.Command {
	return []*cobra.Command{
		newRunCommand(env), newUploadCommand(env), newInspectCommand(env), newQuarantinesCommand(env),
		newRulesCommand(env), newGateCommand(env), newSkipCommand(env), newVerifyCommand(env), newTestsCommand(env),
	}
}

// Execute runs the command that args name and returns the exit code. An error from one of
// serverCommands is printed and exits 1, or 2 if it is marked with [Usage].
func Execute(ctx context.Context, env Env, args []string, serverCommands ...*cobra.Command) int {
	root := newRoot(env)
	addGroup(root, &cobra.Group{ID: clientGroup, Title: "Client commands:"}, clientCommands(env))
	addGroup(root, &cobra.Group{ID: serverGroup, Title: "Server commands:"}, serverCommands)
	root.SetArgs(append([]string{}, args...))

	// Cobra returns its own complaints about flags and arguments in the same way as a command's errors.
	started := false
	onStart(root, func() { started = true })

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitOK
	case !started:
		fmt.Fprintf(env.Stderr, "flakeward: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	}
	code, err := explain(err)
	if err != nil {
		fmt.Fprintln(env.Stderr, "flakeward:", err)
	}
	return code
}

func newRoot(env Env) *cobra.Command {
	root := &cobra.Command{
		Use:           "flakeward",
		Short:         "Keep flaky tests from failing builds, without letting real failures through",
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.SetVersionTemplate("flakeward {{.Version}}\n")
	root.AddCommand(newVersionCommand(env))
	return root
}

func addGroup(root *cobra.Command, group *cobra.Group, commands []*cobra.Command) {
	if len(commands) > 0 {
		root.AddGroup(group)
	}
	for _, cmd := range commands {
		cmd.GroupID = group.ID
		root.AddCommand(cmd)
	}
}

// onStart has every command under cmd call notify once its flags and arguments are accepted.
func onStart(cmd *cobra.Command, notify func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			notify()
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		onStart(child, notify)
	}
}

// newParent returns a command that only holds others. Without one of them it is bad usage.
func newParent(name, short string) *cobra.Command {
	return &cobra.Command{
		Use:   name + " COMMAND",
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.PrintErr(cmd.UsageString())
			return exitWith(exitUsage)
		},
	}
}

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }
