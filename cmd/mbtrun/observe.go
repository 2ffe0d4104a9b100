package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/study"
)

func observeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "observe [flags] --out DIR PACKAGE",
		Short: "Draw the state machines that a model's variables show",
		Long: `Run a suite: the Go test's trace files, and a few generated tests if there are none, or only
saved failures. Try every enabled transition in each concrete state found. Then draw one state
machine for each variable and one for errors and panics, point out rare and missing edges, and
write a witness of each edge.
The model needs variables (mbt.Observe), and no assertions.

The exit status is 0 even if steps failed: they are part of the result.`,
		Example: `  mbtrun observe --run '^TestStack$' --out machines ./stack
  mbtrun observe --combine empty,full --only-transition 'push|pop' --out machines ./stack`,
	}
	o := &study.ObserveOptions{}
	check := func(*campaign.Options) error {
		if len(o.Combine) == 1 {
			return errors.New("--combine needs two or more variables; each has its own machine anyway")
		}
		return nil
	}
	defineStudy(cmd, check, func(ctx context.Context, single *campaign.SingleRun, c *campaign.Options, log zerolog.Logger) (string, error) {
		o.Options = c
		return study.Observe(ctx, single, o, log)
	}).defineObserve(o)
	return cmd
}

func (s *settings) defineObserve(o *study.ObserveOptions) {
	s.defineSuite(fmt.Sprint(observe.DefaultTests), &o.Generated)
	define(s, "steps", fmt.Sprintf("make at most `N` steps in a test (default %d)", observe.DefaultSteps), asNumber(1, math.MaxInt32),
		func(c *campaign.Options, n uint64) { c.Flags.Steps = int(n) })
	define(s, "max-states", fmt.Sprintf("try every transition in at most `N` concrete states (default %d)", observe.DefaultStates), asNumber(1, math.MaxInt32),
		func(_ *campaign.Options, n uint64) { o.MaxStates = int(n) })
	define(s, "max-args", fmt.Sprintf("try at most `N` lists of choices of a transition in one state (default %d)", observe.DefaultArgs), asNumber(1, observe.MaxArgs),
		func(_ *campaign.Options, n uint64) { o.MaxArgs = int(n) })
	s.flags.StringSliceVar(&o.Combine, "combine", nil, "also make one machine of a comma-separated `LIST` of variables")
	define(s, "only-state", "show only the states whose label matches `REGEXP`, in the machines that have such", regexp.Compile,
		func(_ *campaign.Options, r *regexp.Regexp) { o.OnlyState = r })
	define(s, "only-transition", "show only the transitions that match `REGEXP`", regexp.Compile,
		func(_ *campaign.Options, r *regexp.Regexp) { o.OnlyTransition = r })
	define(s, "only-test", "keep in the suite only the trace files, or the tests such as \"test 3\", whose name matches `REGEXP`", regexp.Compile,
		func(_ *campaign.Options, r *regexp.Regexp) { o.OnlyTest = r })
}
