package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/progress"
)

// A studyFunc studies one model, writes into the options' folder, and returns a summary.
type studyFunc func(context.Context, *campaign.SingleRun, *campaign.Options, zerolog.Logger) (string, error)

// defineStudy gives a command what infer and observe share: the flags that choose a model,
// and a run that builds it. check refuses flags that do not go together.
func defineStudy(cmd *cobra.Command, check func(*campaign.Options) error, study studyFunc) *settings {
	s := &settings{flags: cmd.Flags()}
	s.defineTests()
	s.defineBuild()
	model := s.flags.String("model", "", "take the model with this `NAME`, if the Go test runs several")
	define(s, "out", "write into `DIR`, in place of this command's earlier files", asText, func(o *campaign.Options, dir string) { o.Out = dir })
	define(s, "seed", "seed the generated tests with `N` (default 0)", asNumber(0, math.MaxUint64), func(o *campaign.Options, n uint64) { o.Seed = &n })
	cmd.RunE = func(cmd *cobra.Command, packages []string) error {
		o, err := s.optionsWithTests(packages)
		switch {
		case err != nil:
			return err
		case o.Out == "":
			return fmt.Errorf("%s needs --out, a folder for its results", cmd.Name())
		}
		if err := check(o); err != nil {
			return err
		}
		o.Seed = cmp.Or(o.Seed, new(uint64))
		ctx, log := cmd.Context(), progress.New(os.Stderr, false).Log
		single, err := campaign.OpenSingleRun(ctx, o, *model, log)
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		summary, err := study(ctx, single, o, log)
		fmt.Fprint(cmd.OutOrStdout(), summary)
		return cmp.Or(ctx.Err(), errors.Join(err, single.Close(ctx)))
	}
	return s
}

// defineSuite adds the flag for the number of generated tests in the suite.
func (s *settings) defineSuite(usual string, tests *int) {
	define(s, "suite", "add `N` generated tests to the suite (default: "+usual+" if there are no trace files, else none; saved failures do not count)", asNumber(1, math.MaxInt32),
		func(_ *campaign.Options, n uint64) { *tests = int(n) })
}
