package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/campaign"
	"github.com/gombat/gombat/internal/display"
	"github.com/gombat/gombat/internal/osm"
	"github.com/gombat/gombat/internal/study"
)

func observeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "observe [flags] --out DIR PACKAGE",
		Short: "Draw the state machines that a model's variables show",
		Long: `Run a model's trace files, or a few generated tests if it has none, and try every enabled
transition in each concrete state found. Then draw one state machine for each variable and one
for errors and panics, point out rare and missing edges, and write a witness of each edge.
The model needs variables (mbt.Observe), and no assertions.

The exit status is 0 even if steps failed: they are part of the result.`,
		Example: `  mbtrun observe --run '^TestStack$' --out machines ./stack
  mbtrun observe --combine empty,full --only-transition 'push|pop' --out machines ./stack`,
	}
	s, o := &settings{flags: cmd.Flags()}, &study.ObserveOptions{}
	s.defineTests()
	s.defineBuild()
	s.defineObserve(o)
	cmd.RunE = func(cmd *cobra.Command, packages []string) (err error) {
		switch o.Options, err = s.options(packages); {
		case err != nil:
			return err
		case o.Built == "" && o.Build.Patterns == nil:
			return errNoPackages
		case o.Out == "":
			return errors.New("observe needs --out, a folder for the machines")
		case len(o.Combine) == 1:
			return errors.New("--combine needs two or more variables; each has its own machine anyway")
		}
		summary, err := study.Observe(cmd.Context(), o, display.New(os.Stderr, false).Log)
		if err != nil {
			return cmp.Or(cmd.Context().Err(), err)
		}
		fmt.Fprint(cmd.OutOrStdout(), summary)
		return nil
	}
	return cmd
}

func (s *settings) defineObserve(o *study.ObserveOptions) {
	s.flags.StringVar(&o.Model, "model", "", "take the model with this `NAME`, if the test runs several")
	define(s, "out", "write into `DIR`, in place of an earlier observation", asText, func(c *campaign.Options, dir string) { c.Out = dir })
	define(s, "seed", "seed the generated tests with `N` (default 0)", asNumber(0, math.MaxUint64), func(c *campaign.Options, n uint64) { c.Seed = &n })
	define(s, "tests", fmt.Sprintf("generate `N` initial tests (default: %d, or none if there are trace files)", osm.DefaultTests), asNumber(1, math.MaxInt32),
		func(c *campaign.Options, n uint64) { c.Flags.Tests = int64(n) })
	define(s, "steps", fmt.Sprintf("make at most `N` steps in a test (default %d)", osm.DefaultSteps), asNumber(1, math.MaxInt32),
		func(c *campaign.Options, n uint64) { c.Flags.Steps = int(n) })
	define(s, "max-states", fmt.Sprintf("try every transition in at most `N` concrete states (default %d)", osm.DefaultStates), asNumber(1, math.MaxInt32),
		func(_ *campaign.Options, n uint64) { o.MaxStates = int(n) })
	define(s, "max-args", fmt.Sprintf("try at most `N` lists of arguments of a transition in one state (default %d)", osm.DefaultArgs), asNumber(1, osm.MaxArgs),
		func(_ *campaign.Options, n uint64) { o.MaxArgs = int(n) })
	s.flags.StringSliceVar(&o.Combine, "combine", nil, "also make one machine of a comma-separated `LIST` of variables")
	define(s, "only-state", "show only the states whose label matches `REGEXP`, in the machines that have such", regexp.Compile,
		func(_ *campaign.Options, r *regexp.Regexp) { o.OnlyState = r })
	define(s, "only-transition", "show only the transitions that match `REGEXP`", regexp.Compile,
		func(_ *campaign.Options, r *regexp.Regexp) { o.OnlyTransition = r })
	define(s, "only-test", "start only from the trace files, or the tests such as \"test 3\", whose name matches `REGEXP`", regexp.Compile,
		func(_ *campaign.Options, r *regexp.Regexp) { o.OnlyTest = r })
}
