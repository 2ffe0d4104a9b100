package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/progress"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] PACKAGES",
		Short: "Run a campaign",
		Long: `Run the models and properties of the Go tests that call mbt.Run or mbt.Check. The campaign goes
on past failures, crashes and hangs, and shrinks each distinct one. With neither --tests nor
--duration, each gets the budget in its code, or 1,000 tests.`,
		Example: `  mbtrun run ./...
  mbtrun run --duration 8h --out night --resume ./...
  mbtrun run --seed 42 --tests 1000000 --shard 0/4 --out shard0 ./...`,
	}
	s := &settings{flags: cmd.Flags()}
	s.defineConfig()
	s.defineTests()
	s.defineBuild()
	s.defineInstrument()
	s.defineCampaign()
	json := cmd.Flags().Bool("log-json", false, "log to standard error as JSON lines")
	cmd.RunE = func(cmd *cobra.Command, packages []string) error {
		o, err := s.optionsWithTests(packages)
		switch {
		case err != nil:
			return err
		case o.Out == "" && (o.Resume || o.Shard != nil):
			return errors.New("--resume and --shard need --out")
		}
		return execute(cmd, o, *json)
	}
	return cmd
}

func (s *settings) defineCampaign() {
	// A budget in flags replaces that of the campaign file as a whole.
	dropBudget := func(o *campaign.Options) {
		o.All.Tests = 0
		for _, m := range o.Models {
			m.Tests, m.Duration = 0, 0
		}
		if !s.flags.Changed("duration") {
			o.Duration = 0
		}
	}
	define(s, "seed", "seed the campaign with `N` (default: the model's, or a fresh one)", asNumber(0, math.MaxUint64),
		func(o *campaign.Options, n uint64) { o.Seed = &n })
	define(s, "tests", "run `N` tests of each model, over all shards", asNumber(1, math.MaxInt64),
		func(o *campaign.Options, n uint64) { dropBudget(o); o.Flags.Tests = int64(n) })
	define(s, "steps", fmt.Sprintf("make at most `N` steps in a test; a Steps in the code is lowered, never raised (default: the model's, or %d)", runner.DefaultSteps), asNumber(1, math.MaxInt32),
		func(o *campaign.Options, n uint64) { o.Flags.Steps = int(n) })
	define(s, "duration", "search for `D` in all, shared among the models", asDuration(1),
		func(o *campaign.Options, d time.Duration) { dropBudget(o); o.Duration = d })
	define(s, "shrink-time", "shrink each failure for at most `D` (default: the model's, or 5m; less with --duration)", asDuration(1),
		func(o *campaign.Options, d time.Duration) { o.Flags.ShrinkTime = d })
	define(s, "workers", "use `N` worker processes (default: one for each core)", asNumber(1, campaign.MaxWorkers),
		func(o *campaign.Options, n uint64) { o.Workers = int(n) })
	define(s, "shard", "take share `I/N` of the batches, from 0; or read it from slurm, gitlab, circleci, buildkite or kubernetes/N", campaign.ParseShard,
		func(o *campaign.Options, shard campaign.Shard) { o.Shard = &shard })
	define(s, "out", "keep the campaign in `DIR` (default: a temporary one, removed if it passes)", asText,
		func(o *campaign.Options, dir string) { o.Out = dir })
	s.defineSwitch("resume", "go on with the campaign in --out, or begin it if there is none", func(o *campaign.Options, on bool) { o.Resume = on })
}

func execute(cmd *cobra.Command, o *campaign.Options, json bool) (err error) {
	var state *campaign.State
	if o.Out == "" {
		o.Out, err = os.MkdirTemp("", "mbtrun")
		if err != nil {
			return err
		}
		o.Temporary = true
		defer func() {
			if o.Discards(state) {
				_ = os.RemoveAll(o.Out) // nothing is lost if it stays
			}
		}()
	}
	screen := progress.New(os.Stderr, json)
	state, err = campaign.Execute(cmd.Context(), o, campaign.Observer{Log: screen.Log, Progress: screen.Progress})
	screen.Close()
	if state == nil {
		return cmp.Or(cmd.Context().Err(), err)
	}
	fmt.Fprint(cmd.OutOrStdout(), state.Text(o.Out, o.Built))
	if err == nil && !state.Complete {
		screen.Log.Warn().Str("out", o.Out).Msg("interrupted; --resume goes on from here")
	}
	if err == nil && !state.Passed() {
		return errFailed
	}
	return err
}
