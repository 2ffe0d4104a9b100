package walk

import (
	"runtime"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
)

// An Option is an enabled edge with its weight, which is positive.
type Option struct {
	Edge   *graph.Edge
	Weight float64
}

// An EnabledSet lists the edges that are enabled in a state. The walker caches one for each
// combination of guard results, so that a step does not have to list or weigh the edges.
type EnabledSet struct {
	state *graph.State
	// hits defers counting. It is 0 if the set has not been used since the counters were reset.
	// The first use adds to the counters directly and sets hits to 1. Later uses only increment
	// hits, and flush adds hits-1 to the counters.
	hits    int64
	Options []Option
	// Bits is the mask of the options' edges; see graph.Edge.Bit.
	Bits uint64
	// EqualWeights, if set, says that all weights are equal.
	EqualWeights bool
	// Odds is a cache for the driver. The walker clears Odds.Ready when the options change.
	Odds  Odds
	slots []int // the counters that one evaluation adds to

	// These arrays back slots and Options while those are short, for better cache locality.
	inlineSlots   [4]int
	inlineOptions [4]Option
}

// Odds is an enabled set in a form from which an edge can be drawn quickly.
type Odds struct {
	Ready bool
	Muted uint64 // the mask of the edges whose weights the search had scaled down when it prepared this
	// Even lists the edges to draw from, if they are all equally likely. Otherwise it
	// is empty, and Sums has the running total of the options' weights.
	Even []*graph.Edge
	Few  [4]*graph.Edge // backs Even while that is short
	Sums []float64
}

// Evaluate runs and counts the guards of an instance's state. The result is valid
// until the next call.
func (w *Walker) Evaluate(in *Instance) *EnabledSet {
	s, results := in.state, 0
	switch {
	case s.FirstSet < 0:
		return w.evaluateUncached(in)
	case s.UseChecks:
		for _, c := range s.Checks {
			results += results + bit((!c.Later || results&1 != 0) && c.Holds(in.value))
		}
	case s.InlineChecks[0] != nil:
		// This is the loop above, unrolled. The loop's variables would be reloaded after every
		// call, which costs more than most guards do.
		results = bit(s.InlineChecks[0](in.value))
		if s.InlineChecks[1] == nil {
			break
		}
		results += results + bit(s.InlineChecks[1](in.value))
		if s.InlineChecks[2] == nil {
			break
		}
		results += results + bit(s.InlineChecks[2](in.value))
		if s.InlineChecks[3] != nil {
			results += results + bit(s.InlineChecks[3](in.value))
		}
	}
	set := in.group.sets[s.FirstSet+results]
	if set == nil || set.state != s || set.hits == 0 {
		return w.activateSet(in, results)
	}
	set.hits++
	return set
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// activateSet is the slow path of Evaluate. It builds the cached set if necessary, and counts its
// first use. results has one bit for each check, with the last check in the lowest bit.
func (w *Walker) activateSet(in *Instance, results int) *EnabledSet {
	s, group := in.state, in.group
	set := group.sets[s.FirstSet+results]
	if set == nil {
		set = &EnabledSet{}
		set.slots, set.Options = set.inlineSlots[:0], set.inlineOptions[:0]
		group.sets[s.FirstSet+results] = set
	}
	if set.hits == 0 {
		group.activeSets = append(group.activeSets, set)
	}
	if set.state != s { // the set is new, or was built for another model of the group
		w.results = w.results[:0]
		for i := len(s.Checks) - 1; i >= 0; i-- {
			w.results = append(w.results, results>>i&1 != 0)
		}
		set.flush(group.Slots)
		set.fill(s, w.results)
	}
	set.hits = 1
	w.count(set, in)
	return set
}

// fill builds the set from the results of a state's checks.
func (set *EnabledSet) fill(s *graph.State, results []bool) {
	set.state, set.slots, set.Options, set.Odds.Ready, set.Bits = s, set.slots[:0], set.Options[:0], false, 0
	for _, e := range s.Open {
		t, enabled := e.Transition, true
		for i := 0; i < len(t.Guards) && enabled; i++ {
			enabled = results[i]
			set.slots = append(set.slots, e.GuardSlot+2*i+bit(enabled))
		}
		results = results[len(t.Guards):]
		if enabled {
			set.Options, set.Bits = append(set.Options, Option{e, t.Weight}), set.Bits|1<<e.Bit
		}
	}
	set.EqualWeights = !slices.ContainsFunc(set.Options, func(o Option) bool {
		return o.Weight != set.Options[0].Weight || o.Edge.Transition.WeightFunc != nil
	})
	set.slots = append(set.slots, s.OverlapSlot+bit(len(set.Options) > 1))
}

// count adds one evaluation to the counters.
func (w *Walker) count(set *EnabledSet, in *Instance) {
	for i, slot := range set.slots {
		in.slots[slot]++
		if in.slots[slot] == 1 && i < len(set.slots)-1 {
			w.Events |= NewGuard
		}
	}
	w.publish()
}

// flush adds the evaluations that only hits has counted so far to the counters.
func (set *EnabledSet) flush(counts []int64) {
	if set.hits > 1 {
		for _, slot := range set.slots {
			counts[slot] += set.hits - 1
		}
		set.hits = 1
	}
}

// evaluateUncached is Evaluate for a state whose enabled sets are not cached.
func (w *Walker) evaluateUncached(in *Instance) *EnabledSet {
	s, set := in.state, &w.scratch
	w.results = w.results[:0]
	held := false
	for _, c := range s.Checks {
		held = (held || !c.Later) && c.Holds(in.value)
		w.results = append(w.results, held)
	}
	set.fill(s, w.results)
	w.count(set, in)
	if s.Exclusive && len(set.Options) > 1 && in.slots[s.OverlapSlot+1] == 1 {
		in.group.Overlaps = append(in.group.Overlaps, tally.Overlap{State: s.ID, First: set.Options[0].Edge.Column, Second: set.Options[1].Edge.Column})
	}
	weighed := set.Options[:0]
	for _, o := range set.Options {
		if t := o.Edge.Transition; t.WeightFunc != nil {
			o.Weight = t.WeightFunc(in.value)
			if err := graph.CheckWeight(o.Weight); err != nil {
				w.failStep(tb.Misuse, t, t.Pos, "%s: WeightFunc returned %v", t.Name, err)
				runtime.Goexit()
			}
			o.Weight = min(o.Weight, graph.MaxWeight)
		}
		if o.Weight > 0 {
			weighed = append(weighed, o)
		}
	}
	set.Options = weighed
	return set
}

// withoutBarred returns the set without the edges that are excluded after false Requires, and
// without those that would exceed the loop limit.
func (w *Walker) withoutBarred(in *Instance, set *EnabledSet) *EnabledSet {
	narrowed := &w.scratch
	narrowed.Options, narrowed.Odds.Ready, narrowed.Bits = append(narrowed.Options[:0], set.Options...), false, set.Bits
	narrowed.EqualWeights = set.EqualWeights
	narrowed.Options = slices.DeleteFunc(narrowed.Options, func(o Option) bool {
		if in.visits != nil && in.visits[o.Edge.Ordinary.To] > w.cfg.LoopLimit {
			w.hitLoopLimit = true
			return true
		}
		a := w.attemptAt(in, o.Edge)
		return a != nil && a.excluded
	})
	return narrowed
}
