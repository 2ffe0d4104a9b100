package study

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/tools/cover"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/engine/shrink"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
)

// processBudget is the most replays for shrinking one test. Each needs a new process.
const processBudget = 100

// A block is a piece of code that a cover profile counts.
type block struct {
	file         string
	line, column int
}

// selectByBlock turns the tests that raised the coverage into one shortest test for each piece of
// code that the suite does not reach.
func (in *inference) selectByBlock(ctx context.Context) error {
	covered, _, err := in.runCovered(ctx, in.Suite...)
	if err != nil {
		return err
	}
	candidates := in.Selected
	in.Selected = nil
	for _, candidate := range candidates {
		reached, replayed, err := in.runCovered(ctx, candidate.Trace)
		if err != nil {
			return err
		}
		for _, goal := range reached {
			if slices.Contains(covered, goal) {
				continue
			}
			gained, err := in.selectFor(ctx, goal, replayed.Trace, covered)
			if err != nil {
				return err
			}
			covered = append(covered, gained...)
		}
	}
	return nil
}

// selectFor selects the shortest form of a test that reaches a goal. It returns the blocks
// that are covered now, and were not.
func (in *inference) selectFor(ctx context.Context, goal block, test *trace.Trace, covered []block) ([]block, error) {
	shortest, err := in.shrinkTo(ctx, goal, test)
	if err != nil {
		return nil, err
	}
	reached, replayed, err := in.runCovered(ctx, shortest)
	if err != nil {
		return nil, err
	}
	gained := without(reached, covered)
	var places []string
	for _, b := range gained {
		places = append(places, fmt.Sprintf("%s:%d", path.Base(b.file), b.line))
	}
	if places != nil { // a flaky test may reach nothing new this time
		in.Selected = append(in.Selected, infer.Selected{Trace: replayed.Trace, Round: 1, Failure: replayed.Failure, Reasons: slices.Compact(places)})
	}
	return append(gained, goal), nil
}

func (in *inference) shrinkTo(ctx context.Context, goal block, test *trace.Trace) (*trace.Trace, error) {
	var failed error
	replays := 0
	shortest := shrink.Shrink(test, shrink.Subject{
		Spent: func() bool { return failed != nil || replays >= processBudget },
		Replay: func(t *trace.Trace) (*trace.Trace, bool) {
			replays++
			reached, replayed, err := in.runCovered(ctx, t)
			failed = cmp.Or(failed, err)
			if !slices.Contains(reached, goal) {
				return nil, false
			}
			return replayed.Trace, true
		},
	})
	return shortest, failed
}

func without(blocks, covered []block) []block {
	return slices.DeleteFunc(blocks, func(b block) bool { return slices.Contains(covered, b) })
}

// runCovered runs tests in a fresh process, and returns the code that they reached and how the
// last one went. A test that ends the process reaches nothing.
func (in *inference) runCovered(ctx context.Context, tests ...*trace.Trace) (reached []block, last *wire.Replayed, err error) {
	w, profile := in.single.Worker, filepath.Join(in.single.Scratch, "cover.out")
	w.Close(ctx)
	w.Target.Flags = []string{"-test.coverprofile=" + profile}
	if err := os.RemoveAll(profile); err != nil {
		return nil, nil, err
	}
	for _, t := range tests {
		reply, crash, err := w.Call(ctx, wire.Request{Replay: &wire.Replay{Trace: t, Detail: walk.Explaining, ShortTimeout: true}})
		if err != nil || crash != nil || reply.NeedsRestart {
			return nil, &wire.Replayed{Trace: t}, err
		}
		last = reply.Replayed
	}
	w.Close(ctx)
	profiles, err := cover.ParseProfiles(profile)
	if err != nil {
		return nil, nil, cmp.Or(ctx.Err(), fmt.Errorf("the test binary wrote no cover profile; does its TestMain get to the end of m.Run? %w", err))
	}
	for _, p := range profiles {
		for _, b := range p.Blocks {
			if b.Count > 0 {
				reached = append(reached, block{p.FileName, b.StartLine, b.StartCol})
			}
		}
	}
	return reached, last, nil
}
