package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"flakeward/internal/client/api"
	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
)

func newQuarantinesCommand(env Env) *cobra.Command {
	cmd := newParent("quarantines", "Add, import, list and release quarantines")
	cmd.Aliases = []string{"quarantine"}
	c := newConnection(env, cmd)
	cmd.AddCommand(newAddCommand(c), newImportCommand(c), newListCommand(c), newGetCommand(c), newRemoveCommand(c), newFixCommand(c))
	return cmd
}

func newListCommand(c *connection) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the project's quarantines", Args: cobra.NoArgs}
	released := cmd.Flags().Bool("released", false, "list the quarantines that have ended")
	owner := cmd.Flags().String("owner", "", "list those of one owner's tests, or with none those of tests that have no owner")
	asJSON := jsonFlag(cmd)
	cmd.RunE = c.withAPI(func(ctx context.Context, server *api.Client, _ []string) error {
		state := api.Active
		if *released {
			state = api.Released
		}
		quarantines, err := server.QuarantinesOf(ctx, state, *owner)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return c.env.printJSON(wire.List[wire.Quarantine]{Items: quarantines})
		case len(quarantines) == 0:
			_, err = fmt.Fprintf(c.env.Stdout, "No %s quarantines\n", state)
			return err
		}
		return printQuarantines(c.env.Stdout, quarantines, *released)
	})
	return cmd
}

// quarantineAction is a command's work on the quarantine that its argument names.
type quarantineAction func(ctx context.Context, api *api.Client, q wire.Quarantine, asJSON bool) error

func newQuarantineCommand(c *connection, cmd *cobra.Command, action quarantineAction) *cobra.Command {
	asJSON := jsonFlag(cmd)
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), c.complete(quarantinedNames)
	cmd.RunE = c.withAPI(func(ctx context.Context, api *api.Client, args []string) error {
		q, err := findQuarantine(ctx, api, args[0])
		if err != nil {
			return err
		}
		return action(ctx, api, q, *asJSON)
	})
	return cmd
}

func newGetCommand(c *connection) *cobra.Command {
	cmd := &cobra.Command{Use: "get NAME|ID", Short: "Show one quarantine"}
	return newQuarantineCommand(c, cmd, func(_ context.Context, _ *api.Client, q wire.Quarantine, asJSON bool) error {
		if asJSON {
			return c.env.printJSON(q)
		}
		return printQuarantine(c.env.Stdout, q)
	})
}

func newRemoveCommand(c *connection) *cobra.Command {
	cmd := &cobra.Command{Use: "remove NAME|ID", Aliases: []string{"rm", "release"}, Short: "Release a quarantine"}
	return newQuarantineCommand(c, cmd, func(ctx context.Context, api *api.Client, q wire.Quarantine, asJSON bool) error {
		if q.ReleasedAt != nil {
			return notFoundf("quarantine %d has already ended", q.ID)
		}
		if err := api.Release(ctx, q.ID); err != nil {
			return err
		}
		if asJSON {
			return c.env.printJSON(map[string]any{"id": q.ID, "test": q.Test})
		}
		_, err := fmt.Fprintf(c.env.Stdout, "Released quarantine %d: %s\n", q.ID, verdict.OneLine(q.Test))
		return err
	})
}

func newFixCommand(c *connection) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fix NAME|ID",
		Short:   "Print instructions for a coding agent to fix a quarantined test",
		Example: `  claude "$(flakeward quarantines fix tests/test_cart.py::test_total)"`,
	}
	return newQuarantineCommand(c, cmd, func(ctx context.Context, api *api.Client, q wire.Quarantine, asJSON bool) error {
		text, err := api.FixInstructions(ctx, q.ID)
		switch {
		case err != nil:
			return err
		case asJSON:
			return c.env.printJSON(map[string]any{"id": q.ID, "test": q.Test, "instructions": text})
		}
		_, err = fmt.Fprint(c.env.Stdout, text)
		return err
	})
}
