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

	"github.com/gombat/gombat/internal/infer"
	"github.com/gombat/gombat/internal/shrink"
	"github.com/gombat/gombat/internal/trace"
	"github.com/gombat/gombat/internal/walk"
	"github.com/gombat/gombat/internal/wire"
)

// processBudget is how many replays may shrink a test, where each costs a process.
const processBudget = 100

// A block is a piece of code that a cover profile counts.
type block struct {
	file         string
	line, column int
}

// attribute turns the tests that raised the coverage into one shortest test for each piece of
// code that the suite does not reach.
func (in *inference) attribute(ctx context.Context) error {
	covered, _, err := in.reach(ctx, in.Suite...)
	candidates := in.Selected
	in.Selected = nil
	for i := 0; i < len(candidates) && err == nil; {
		var reached []block
		var best *wire.Replayed
		if reached, best, err = in.reach(ctx, candidates[i].Trace); err != nil {
			break
		}
		if reached = without(reached, covered); len(reached) == 0 {
			i++
			continue
		}
		goal, replays := reached[0], 0
		shortest := shrink.Shrink(best.Trace, shrink.Subject{
			Spent: func() bool { return err != nil || replays >= processBudget },
			Replay: func(t *trace.Trace) *trace.Trace {
				blocks, done, replayErr := in.reach(ctx, t)
				if replays, err = replays+1, replayErr; !slices.Contains(blocks, goal) {
					return nil
				}
				return done.Trace
			},
		})
		if err != nil {
			break
		}
		if reached, best, err = in.reach(ctx, shortest); err != nil {
			break
		}
		selected := infer.Selected{Trace: best.Trace, Round: 1, Failure: best.Failure}
		for _, b := range without(reached, covered) {
			selected.Reasons = append(selected.Reasons, fmt.Sprintf("%s:%d", path.Base(b.file), b.line))
		}
		selected.Reasons = slices.Compact(selected.Reasons)
		covered, in.Selected = slices.Concat(covered, reached, []block{goal}), append(in.Selected, selected)
	}
	return err
}

func without(blocks, covered []block) []block {
	return slices.DeleteFunc(blocks, func(b block) bool { return slices.Contains(covered, b) })
}

// reach runs tests in a fresh process, and returns the code that they reached and how the
// last one went. A test that ends the process reaches nothing.
func (in *inference) reach(ctx context.Context, tests ...*trace.Trace) (reached []block, last *wire.Replayed, err error) {
	w, profile := in.lone.Worker, filepath.Join(in.lone.Scratch, "cover.out")
	w.Close(ctx)
	w.Target.Flags = []string{"-test.coverprofile=" + profile}
	if err := os.RemoveAll(profile); err != nil {
		return nil, nil, err
	}
	for _, t := range tests {
		reply, death, err := w.Call(ctx, wire.Request{Replay: &wire.Replay{Trace: t, Detail: walk.Explaining, Hasty: true}})
		if err != nil || death != nil || reply.Spoilt {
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
