package search

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/walk"
)

// boostFactor scales the weight of an edge that would cover something new.
const boostFactor = 16

// worthBoosting reports whether the last boosted test found any edge to boost.
func (r *Random) worthBoosting() bool {
	worth := !r.IdleBoost
	r.IdleBoost = true
	return worth
}

// boost returns the enabled edges, with higher weights for those that would cover a new pair, or
// that go to a state in which some edge or guard result is not covered yet.
func (r *Random) boost(in *walk.Instance, enabled *walk.EnabledSet) *walk.EnabledSet {
	covered, counts := r.signalsOf(in).covered, in.Counts()
	r.boosted.Options, r.boosted.Odds.Ready = r.boosted.Options[:0], false
	for _, o := range enabled.Options {
		if !in.HasFollowed(o.Edge) {
			o.Weight, r.IdleBoost = o.Weight*boostFactor, false
		}
		if to := o.Edge.Ordinary.To; to != o.Edge.From && !covered[to.ID] {
			covered[to.ID] = !slices.Contains(counts[to.CoverSlot:to.EndSlot], 0)
			if !covered[to.ID] {
				o.Weight, r.IdleBoost = o.Weight*boostFactor/4, false
			}
		}
		r.boosted.Options = append(r.boosted.Options, o)
	}
	return &r.boosted
}
