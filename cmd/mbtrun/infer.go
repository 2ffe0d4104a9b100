package main

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/study"
)

func inferCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "infer [flags] --out DIR PACKAGE",
		Short: "Infer a model's invariants, and select the tests that violate them",
		Long: `Infer invariants, preconditions and postconditions from a suite: the Go test's trace files,
and a few generated tests if there are none, or only saved failures. Then generate many tests,
and select the few that violate a property or fail. The model need not assert anything.
A selected test is something to look at, not a failure: the exit status is 0.`,
		Example: `  mbtrun infer --run TestStack --out inferred ./stack`,
	}
	order := infer.Request{Technique: infer.Removal, Tests: 10_000, Steps: 32, Rounds: 3, Time: time.Minute}
	s := defineStudy(cmd, checkCoverage, func(ctx context.Context, single *campaign.SingleRun, o *campaign.Options, log zerolog.Logger) (string, error) {
		return study.Infer(ctx, single, order, o.Out, log)
	})
	cmd.Flags().BoolVar(&order.All, "all", false, "also select tests for outgrown properties, which only reflect the suite's own inputs")
	define(s, "technique", "select by `NAME`: removal ignores the inferred preconditions, basic keeps within them, structural goes by new code (default removal)", asTechnique,
		func(o *campaign.Options, t infer.Technique) {
			order.Technique, o.Build.Cover = t, t == infer.Structural
		})
	define(s, "coverpkg", "for structural, count the code of a comma-separated `LIST` of packages (default: those of the Go test's module)", asList,
		func(o *campaign.Options, list []string) { o.Build.CoverPackages = list })
	s.defineSuite("20 to 200", &order.GeneratedSuiteTests)
	define(s, "tests", "generate `N` tests in each round (default 10000)", asNumber(1, math.MaxInt32), func(_ *campaign.Options, n uint64) { order.Tests = int64(n) })
	define(s, "steps", "make at most `N` steps in a generated test (default 32)", asNumber(1, math.MaxInt32),
		func(o *campaign.Options, n uint64) { order.Steps, o.Flags.Steps = int(n), int(n) })
	define(s, "rounds", "add the selected tests to the suite and go again, for `N` rounds at most (default 3)", asNumber(1, math.MaxInt32),
		func(_ *campaign.Options, n uint64) { order.Rounds = int(n) })
	define(s, "duration", "generate for `D` at most (default 1m)", asDuration(1), func(_ *campaign.Options, d time.Duration) { order.Time = d })
	return cmd
}

func checkCoverage(o *campaign.Options) error {
	switch {
	case o.Build.Cover && o.Built != "":
		return errors.New("the structural technique builds the test for coverage, so it takes PACKAGE, not --built")
	case o.Build.CoverPackages != nil && !o.Build.Cover:
		return errors.New("--coverpkg needs --technique structural")
	}
	return nil
}

func asTechnique(text string) (infer.Technique, error) {
	if t := infer.Technique(text); slices.Contains([]infer.Technique{infer.Removal, infer.Basic, infer.Structural}, t) {
		return t, nil
	}
	return "", errors.New("want removal, basic or structural")
}
