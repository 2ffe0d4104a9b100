package observe

import (
	"context"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/shrink"
	"github.com/gombat/gombat/internal/engine/trace"
)

// These limit the replays for shrinking one witness, and for all witnesses together. The latter is
// multiplied by Limits.States.
const (
	replaysPerWitness = 150
	replaysPerState   = 20
)

// maxShrunkEdges is the size of the largest machine whose witnesses are shrunk. A larger machine
// has to be filtered before anyone can read it, so most of its replays would be wasted.
const maxShrunkEdges = 500

// ShrinkWitnesses shrinks the witnesses that may not be the shortest; those found by the
// breadth-first search already are. It starts with the smallest machines, and returns the number of
// witnesses that it had no budget for.
func (x *Explorer) ShrinkWitnesses(ctx context.Context, machines []*Machine) (left int, err error) {
	var models []*graph.Model
	for _, m := range x.Models {
		models = append(models, m.Graph)
	}
	replays, work := 0, x.work
	exhausted := func() bool {
		return err != nil || x.fatalCount >= maxFatalTests || replays/replaysPerState >= x.States || (x.work-work)/workPerState >= x.States
	}
	for _, m := range slices.SortedStableFunc(slices.Values(machines), func(a, b *Machine) int { return len(a.Edges) - len(b.Edges) }) {
		for _, e := range m.Edges {
			least := e.From.distance
			if e.Witness.Len() <= least || e.Witness.Len()-1 <= x.completeDepth {
				continue
			} else if exhausted() || len(m.Edges) > maxShrunkEdges {
				left++
				continue
			}
			end, fatalBefore := replays+replaysPerWitness, x.fatalCount
			e.Witness = shrink.Shrink(e.Witness, shrink.Subject{
				Models: models,
				Spent:  func() bool { return exhausted() || replays >= end || x.fatalCount > fatalBefore+maxFatalPerCall },
				Replay: func(t *trace.Trace) (*trace.Trace, bool) {
					var runs []*Run
					runs, err = x.probe(ctx, Request{Cases: []Case{{Test: t}}, SnapshotsOnly: true})
					if err != nil {
						return nil, false
					}
					replays++
					t = m.abstraction.prefixThrough(e.key, runs[0])
					if t != nil && t.Len() <= least {
						end = replays
					}
					return t, t != nil
				},
			})
		}
	}
	return left, err
}

// computeDistances sets each state's distance. It skips the exception machine, where a test can
// continue after an exception although no edge leaves the exception's state.
func (m *Machine) computeDistances() {
	if m.Variables == nil || len(m.States) == 0 {
		return
	}
	next := map[*State][]*State{}
	for _, e := range m.Edges {
		next[e.From] = append(next[e.From], e.To)
	}
	// The start comes first, and no edge leads back to it.
	for queue := []*State{m.States[0]}; len(queue) > 0; queue = queue[1:] {
		for _, to := range next[queue[0]] {
			if to.distance == 0 {
				to.distance, queue = queue[0].distance+1, append(queue, to)
			}
		}
	}
}

// prefixThrough returns a run's steps up to and including the first that belongs to the wanted
// edge, or nil if none does.
func (a *abstraction) prefixThrough(wanted edgeKey, run *Run) *trace.Trace {
	var before *Snapshot
	for i, observed := range run.Steps {
		after := a.snapshots[observed.After]
		if after == nil && observed.Exception == nil {
			continue
		}
		if slices.Contains(a.edgesOf(stepView{before, after, observed.Step, observed.Exception}), wanted) {
			return a.witnessOf(stepsOf(run)[:i+1], observed.Exception)
		}
		before = after
	}
	return nil
}
