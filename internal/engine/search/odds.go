package search

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/walk"
)

// mutedScale scales the weight of a muted transition. It is not zero, so that muting
// never makes a dead end, nor a rare transition the only one.
const mutedScale = 1.0 / 1024

// choose draws an edge by weight. It has no branch that depends on the draw, since
// a wrong guess costs the processor more than a whole loop over the options.
func (r *Random) choose(enabled *walk.EnabledSet) *graph.Edge {
	odds := &enabled.Odds
	if muted := r.mask & enabled.Bits; !odds.Ready || muted != odds.Muted {
		prepare(enabled, muted)
	}
	if len(odds.Even) > 0 {
		return odds.Even[r.rng.intN(len(odds.Even))]
	}
	last := len(odds.Sums) - 1
	point, chosen := r.rng.float()*odds.Sums[last], 0
	for _, sum := range odds.Sums[:last] {
		passed := 0
		if point >= sum {
			passed = 1
		}
		chosen += passed
	}
	return enabled.Options[chosen].Edge
}

func prepare(enabled *walk.EnabledSet, muted uint64) {
	odds, options := &enabled.Odds, enabled.Options
	odds.Ready, odds.Muted = true, muted
	if muted == enabled.Bits {
		muted = 0
	}
	if odds.Even == nil {
		odds.Even = odds.Few[:0]
	}
	if cap(odds.Even) < len(options) {
		odds.Even = make([]*graph.Edge, len(options))
	}
	even, n := odds.Even[:len(options)], 0
	for _, o := range options {
		even[n] = o.Edge
		n += int(^muted >> (o.Edge.Bit & 63) & 1)
	}
	odds.Even = even[:n]
	if enabled.EqualWeights && n > 0 {
		return
	}
	odds.Even, odds.Sums = even[:0], slices.Grow(odds.Sums[:0], len(options))[:len(options)]
	total, scale := 0.0, [2]float64{1, mutedScale}
	for i, o := range options {
		total += o.Weight * scale[muted>>(o.Edge.Bit&63)&1]
		odds.Sums[i] = total
	}
}

// chooseOverAll draws by weight from the enabled edges of all instances together.
func (r *Random) chooseOverAll(w *walk.Walker) (mover *walk.Instance, edge *graph.Edge) {
	total := 0.0
	w.EachMover(func(in *walk.Instance, enabled *walk.EnabledSet) {
		weight := 0.0
		for _, o := range enabled.Options {
			weight += o.Weight
		}
		// Each instance replaces the earlier ones with its share of the total so far.
		total += weight
		if mover == nil || r.rng.float()*total < weight {
			mover, edge = in, r.choose(enabled)
		}
	})
	return mover, edge
}
