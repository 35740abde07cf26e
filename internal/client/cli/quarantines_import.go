package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"flakeward/internal/client/api"
	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
)

func newImportCommand(c *connection) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Quarantine a list of tests, after a preview",
		Long: fmt.Sprintf(`Quarantine a list of tests, after a preview. Either all of it is applied, or nothing.

FILE, or - for standard input, has one name a line, or is Captain's quarantines.yaml, or CSV with the column Test and any of
Reason, Assignee and End date. It may name tests that are skipped or have never run, and has at most %d tests and %d KiB.`,
			wire.MaxImportTests, wire.MaxImportBytes>>10),
		Example: "  flakeward quarantines import skipped.csv\n  flakeward quarantines import .captain/web/quarantines.yaml --yes",
		Args:    cobra.ExactArgs(1),
	}
	yes, asJSON := cmd.Flags().BoolP("yes", "y", false, "import without asking"), jsonFlag(cmd)
	cmd.RunE = c.withAPI(func(ctx context.Context, server *api.Client, args []string) error {
		content, err := readList(c.env, args[0])
		if err != nil {
			return Usage(err)
		}
		plan, err := server.PreviewImport(ctx, wire.Import{Content: content})
		if err != nil {
			return err
		}
		// With --json, standard output is for the answer alone.
		out := c.env.Stdout
		if *asJSON {
			out = c.env.Stderr
		}
		if err := printImport(out, plan); err != nil {
			return err
		}
		refusal := agreeToImport(ctx, c.env, plan, *yes, args[0] == "-")
		if refusal == nil && plan.New > 0 {
			if plan, err = server.Import(ctx, wire.Import{Content: content, Digest: plan.Digest}); err != nil {
				return err
			}
			fmt.Fprintln(out, plan.Summary)
		}
		if *asJSON {
			return errors.Join(refusal, c.env.printJSON(plan))
		}
		return refusal
	})
	return cmd
}

// readList leaves the bytes as they are, for the server to read.
func readList(env Env, name string) ([]byte, error) {
	from := env.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	// One byte too many is enough for the server to say what is wrong with a large file.
	return io.ReadAll(io.LimitReader(from, wire.MaxImportBytes+1))
}

// agreeToImport returns why the plan is not to be applied, or nil.
func agreeToImport(ctx context.Context, env Env, plan wire.ImportPlan, yes, stdinIsRead bool) error {
	switch {
	case len(plan.Problems) > 0:
		lines := []string{plan.Summary}
		for _, problem := range plan.Problems {
			lines = append(lines, "  "+verdict.OneLine(problem.String()))
		}
		return Usage(errors.New(strings.Join(lines, "\n")))
	case yes, plan.New == 0:
		return nil
	case stdinIsRead, !isTerminal(env.Stdin):
		return usagef("nothing was imported, as there is no terminal to ask in; pass --yes to apply this preview")
	}
	fmt.Fprint(env.Stderr, "Import? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(env.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was imported")
}

func printImport(w io.Writer, plan wire.ImportPlan) error {
	if len(plan.Problems) > 0 {
		return nil
	}
	rows := [][]string{{"LINE", "ACTION", "ENDS", "ASSIGNEE", "TEST"}}
	for _, row := range plan.Rows {
		ends := ""
		if row.EndsAt != nil {
			ends = day(*row.EndsAt)
		}
		rows = append(rows, []string{strconv.Itoa(row.Line), row.Action.Label(), ends, row.Assignee, row.Test})
		notes := slices.Clone(row.Notes)
		if row.Near != "" {
			notes = append(notes, "Did you mean “"+row.Near+"”?")
		}
		if row.Reason != "" {
			notes = append(notes, "Reason: "+row.Reason)
		}
		for _, note := range notes {
			rows = append(rows, []string{"", "", "", "", "  " + note})
		}
	}
	if err := printTable(w, rows); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s\n", plan.Summary)
	return err
}
