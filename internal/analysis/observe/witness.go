package observe

import (
	"context"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/shrink"
	"github.com/gombat/gombat/internal/engine/trace"
)

// What shrinking may spend on one witness, and on all for each state of Limits.States.
const (
	replaysPerWitness = 150
	replaysPerState   = 20
)

// maxShrunkEdges is the size of the largest machine whose witnesses are shrunk. A larger one
// would use up the replays on edges that nobody will look at before they have filtered it.
const maxShrunkEdges = 500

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
			least := e.From.distance
			if e.Witness.Len() <= least || e.Witness.Len()-1 <= x.proved {
				continue
			} else if spent() || len(m.Edges) > maxShrunkEdges {
				left++
				continue
			}
			end, lost := replays+replaysPerWitness, x.lost
			e.Witness = shrink.Shrink(e.Witness, shrink.Subject{
				Models: models,
				Spent:  func() bool { return spent() || replays >= end || x.lost > lost+maxMoveLosses },
				Replay: func(t *trace.Trace) *trace.Trace {
					var runs []*Run
					if runs, err = x.probe(ctx, Request{Cases: []Case{{Test: t}}, Shallow: true}); err != nil {
						return nil
					}
					replays++
					if t = m.abstraction.upTo(e.arrow, runs[0]); t != nil && t.Len() <= least {
						end = replays
					}
					return t
				},
			})
		}
	}
	return left, err
}

// measure gives each state its distance. In the exception machine the way may lead through an
// exception, which has no edges, so it has none.
func (m *Machine) measure() {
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
