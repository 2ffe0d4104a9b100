package search

import (
	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/walk"
)

// mutedScale scales the weight of a muted transition. It is not zero, so that muting
// never makes a dead end, nor a rare transition the only one.
const mutedScale = 1.0 / 1024

// choose draws an edge by weight. It has no branch that depends on the draw, since
// a wrong guess costs the processor more than a whole loop over the options.
func (r *Random) choose(menu *walk.Menu) *graph.Edge {
	odds := &menu.Odds
	if muted := r.mask & menu.Bits; !odds.Ready || muted != odds.Muted {
		prepare(menu, muted)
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
	return menu.Options[chosen].Edge
}

func prepare(menu *walk.Menu, muted uint64) {
	odds, options := &menu.Odds, menu.Options
	odds.Ready, odds.Muted = true, muted
	if muted == menu.Bits {
		muted = 0
	}
	if cap(odds.Even) < len(options) {
		odds.Even, odds.Sums = make([]*graph.Edge, len(options)), make([]float64, len(options))
	}
	even, n, alike := odds.Even[:len(options)], 0, true
	for _, o := range options {
		even[n] = o.Edge
		n += int(^muted >> (o.Edge.Bit & 63) & 1)
		alike = alike && o.Weight == options[0].Weight
	}
	if odds.Even = even[:n]; alike && n > 0 {
		return
	}
	odds.Even, odds.Sums = even[:0], odds.Sums[:len(options)]
	total, scale := 0.0, [2]float64{1, mutedScale}
	for i, o := range options {
		total += o.Weight * scale[muted>>(o.Edge.Bit&63)&1]
		odds.Sums[i] = total
	}
}
