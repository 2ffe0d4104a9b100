package osm

import (
	"context"
	"slices"

	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/shrink"
	"github.com/gombat/gombat/internal/trace"
)

// What shrinking may spend on one witness, and on all for each state of Limits.States.
const (
	replaysPerWitness = 150
	replaysPerState   = 20
)

// Shorten shrinks the witnesses that may not be the shortest. Those from the part of the states
// that was explored breadth first are. It takes the smallest machines first, and returns the
// number of witnesses that it had no replays left for.
func (x *Explorer) Shorten(ctx context.Context, machines []*Machine) (left int, err error) {
	var models []*graph.Model
	for _, m := range x.Models {
		models = append(models, m.Graph)
	}
	replays, work := 0, x.work
	spent := func() bool {
		return err != nil || x.lost >= maxLosses || replays/replaysPerState >= x.States || (x.work-work)/workPerState >= x.States
	}
	for _, m := range slices.SortedStableFunc(slices.Values(machines), func(a, b *Machine) int { return len(a.Edges) - len(b.Edges) }) {
		for _, e := range m.Edges {
			if e.Witness.Len()-1 <= x.proved {
				continue
			} else if spent() {
				left++
				continue
			}
			end, lost := replays+replaysPerWitness, x.lost
			e.Witness = shrink.Shrink(e.Witness, shrink.Subject{
				Models: models,
				Spent:  func() bool { return spent() || replays >= end || x.lost > lost+maxMoveLosses },
				Replay: func(t *trace.Trace) *trace.Trace {
					var runs []*Run
					if runs, err = x.probe(ctx, Request{Cases: []Case{{Test: t}}}); err != nil {
						return nil
					}
					replays++
					return m.abstraction.upTo(e.arrow, runs[0])
				},
			})
		}
	}
	return left, err
}

// upTo returns a test up to its first step along an arrow, or nil.
func (a *abstraction) upTo(wanted arrow, run *Run) *trace.Trace {
	var before *Snapshot
	for i, sight := range run.Sights {
		after := a.snapshots[sight.After]
		if after == nil && sight.Exception == nil {
			continue
		}
		if slices.Contains(a.arrows(stride{before, after, sight.Step, sight.Exception}), wanted) {
			return a.test(stepsOf(run)[:i+1], sight.Exception)
		}
		before = after
	}
	return nil
}
