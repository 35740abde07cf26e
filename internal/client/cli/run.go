package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"flakeward/internal/ci"
	"flakeward/internal/client/wrap"
	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
)

func newRunCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [--report GLOB] -- COMMAND...",
		Short: "Run tests, judge the results, upload them, and exit with the verdict",
		Long: `Run tests, judge the results, upload them, and exit with the verdict.

pytest, Jest, Vitest, Mocha, node --test, go test, JUnit 5 and RSpec get an adapter inside
the runner, also behind scripts. Other runners are judged from the files named with --report.

The build passes when every failure is quarantined. Tests that are due a retry, a trial
or a confirmation rerun are run again, and so are a pull request's new tests if the project
asks for that. On any doubt the runner's exit code stands.`,
		Example: `  flakeward run -- pytest
  flakeward run -- npm test
  flakeward run --report junit.xml -- phpunit --log-junit junit.xml`,
		Args: commandAfter(0),
	}
	flags, wrapping := newJudgeFlags(env, cmd), newWrapFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		command, err := wrapping.understand(args, flags.reading)
		if err != nil {
			return err
		}
		j, err := flags.begin(cmd.Context(), command.Facts)
		if err != nil {
			return err
		}
		j.retry = ci.FindRetry(j.details, args, env.Environ, env.getenv)
		return j.run(cmd.Context(), command)
	}
	return cmd
}

func (j *judging) run(ctx context.Context, command testCommand) error {
	j.details.Key = uuid.NewString()
	j.loadRules(ctx)
	j.announce(ctx)
	options := command.options(j.out(), j.say)
	options.Excuse, options.Observe = j.excuse(), j.observe
	options.Adopt = func(handoff *wrap.Handoff) (func(verdict.Result) string, bool) {
		j.takeOver(ctx, handoff, handoff.Shard)
		return j.excuse(), j.observe
	}
	options.AfterRerun = j.gather
	defer j.files.Close()
	session, err := wrap.Open(options)
	if err != nil {
		return Usage(err)
	}
	run, code := j.runTests(ctx, session, command)
	session.Close()
	run.FinishedAt = j.env.Now()
	j.clean(&run)
	j.settleAttempt(&run)
	return j.exit(j.conclude(ctx, &run, code))
}

// excuse returns the answer to adapters' question, which is asked before the run's other tests are known.
func (j *judging) excuse() func(verdict.Result) string {
	policy, directory := j.ruleSet.At(j.details.Place, j.env.Now()), j.ruleSet.Directory()
	return func(result verdict.Result) string {
		result.Test = directory.Name(result)
		return policy.Excuse(result)
	}
}

// runTests returns the judged run, and the code to exit with.
func (j *judging) runTests(ctx context.Context, session *wrap.Session, command testCommand) (wire.Run, int) {
	first := session.Run()
	j.excused = first.Excused()
	j.adopt(ctx, first.Conclusion, first.Handoff)
	if first.Problem != nil {
		return j.withoutResults(first, session.Interruption())
	}
	c := first.Conclusion
	j.gather(c.Results)
	j.details.Partial = j.details.Partial || len(c.Results)+len(c.Errors) == 0
	policy := j.policy(c.Results)
	// After an error outside a test the build fails whatever reruns show.
	if c.Status == verdict.Completed && len(c.Errors) == 0 {
		j.weighReportOnly(command.survey, first, policy)
		// What reruns show could not change the exit code, but would reach the gate.
		if !j.observe {
			session.CheckSelfSkips(first, command.rerunner)
			session.FollowUp(policy, command.rerunner, c.Results)
		}
		dropNeedlessDoubt(first, policy)
		if !j.observe && c.Withheld == "" {
			j.repeatNewTests(ctx, session, command.rerunner, policy, c.Results)
		}
	}
	if session.Interruption() != 0 {
		c.Status = verdict.Interrupted
	}
	run := c.Upload(j.details)
	run.Verdict = j.judge(policy, c.Run)
	return run, exitCode(run.Verdict, cmp.Or(first.Exit.Code, session.Interruption(), runnerCode(&run)))
}

// withoutResults records that the tests left nothing to judge, so that the gate fails instead of waiting.
func (j *judging) withoutResults(execution wrap.Execution, interruption int) (wire.Run, int) {
	fmt.Fprintln(j.env.Stderr, "flakeward:", execution.Problem)
	ownCode := cmp.Or(execution.Exit.Code, interruption)
	run := wire.Run{
		Details: j.details, Status: verdict.Completed, ExitCode: &ownCode,
		Errors: []verdict.Error{{Message: execution.Problem.Error()}}, Results: []verdict.Result{},
	}
	if interruption != 0 {
		run.Status = verdict.Interrupted
	}
	// Neither observing nor a fault of an adapter may fail a build that passed.
	if !execution.Started || (!j.observe && !execution.AdapterFailed) {
		ownCode = cmp.Or(ownCode, exitUsage)
	}
	if execution.Excused() {
		ownCode = cmp.Or(ownCode, exitFailed)
	}
	v := j.policy(nil).Judge(run.ForJudging())
	if j.rulesProblem != nil {
		v.NotApplied = j.rulesProblem.Error()
		j.say("%s", verdict.NotApplied(v.NotApplied).Line)
	}
	v.Observed, run.Verdict = j.observe, &v
	return run, ownCode
}
