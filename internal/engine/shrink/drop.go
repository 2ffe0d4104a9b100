package shrink

import (
	"maps"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// drop tries the best trace without some steps, and without those that need
// them. Later picks are repaired to find the elements that they found before.
func (s *shrinker) drop(gone func(i int, step *trace.Step) bool) bool {
	return s.try(s.without(s.best, gone))
}

// without removes steps from t, which is the best trace or an edit of its values.
func (s *shrinker) without(t *trace.Trace, gone func(i int, step *trace.Step) bool) *trace.Trace {
	if s.handles == nil {
		s.handles = traceHandles(s.best)
	}
	repaired, kept := s.handles.repair(t, gone)
	return repaired.Rearranged(kept)
}

// dropCarefully is drop for one step of a short trace. If the repair does not keep the failure, it
// also tries later positions as they were, and lower ones where their bound varies: lower by one, or
// by a small number that the step drew, which may be how many elements it added.
func (s *shrinker) dropCarefully(at int) bool {
	const mostAdded = 4
	gone := span(at, at+1)
	if s.drop(gone) {
		return true
	}
	if s.best.Len() > medium {
		return false
	}
	kept := s.best.Where(func(i int, step *trace.Step) bool { return !gone(i, step) })
	if s.try(s.best.Rearranged(kept)) {
		return true
	}
	varying := s.varyingBounds()
	later := sites(s.best, func(step int, c *trace.Choice) bool { return step > at && varying(c) && lowerable(c) })
	amounts := []uint64{1}
	for _, c := range s.best.Steps[at].Choices {
		if c.IsInteger() && !varying(&c) && 1 < c.Num && c.Num <= mostAdded && len(amounts) == 1 {
			amounts = append(amounts, c.Num)
		}
	}
	return len(later) > 0 && slices.ContainsFunc(amounts, func(amount uint64) bool {
		return s.try(s.edited(later, func(c *trace.Choice) { c.Num -= min(amount, c.Num-c.Lo) }).Rearranged(kept))
	})
}

// varyingBounds returns a test for choices whose upper bound may depend on earlier
// steps: picks, and integers whose bound has not been seen to stay the same.
func (s *shrinker) varyingBounds() func(*trace.Choice) bool {
	bounds, varies, uses := map[string]uint64{}, map[string]bool{}, map[string]int{}
	for _, at := range sites(s.best, anyChoice) {
		c := at.in(s.best)
		if hi, seen := bounds[c.Name]; seen && hi != c.Hi {
			varies[c.Name] = true
		}
		bounds[c.Name] = c.Hi
		uses[c.Name]++
	}
	return func(c *trace.Choice) bool {
		return c.Kind == trace.Pick || c.Kind == trace.Int && (varies[c.Name] || uses[c.Name] == 1)
	}
}

func span(from, to int) func(int, *trace.Step) bool {
	return func(i int, _ *trace.Step) bool { return from <= i && i < to }
}

// dropGroups removes steps that have something in common, wherever they are. It
// never removes the last step, which fails.
func (s *shrinker) dropGroups() {
	butLast := func(gone func(*trace.Step) bool) {
		last := s.best.Len()
		s.drop(func(i int, step *trace.Step) bool { return i < last && gone(step) })
	}
	// First come the steps about another key, handle or child than the last step's.
	final := s.best.Steps[s.best.Len()]
	butLast(func(step *trace.Step) bool { return step.By.Number > 0 && step.By != final.By })
	keys := valuesWhere(final.Choices, func(c *trace.Choice) bool { return !c.HasParts() })
	for _, c := range keys[:min(len(keys), short)] {
		butLast(func(step *trace.Step) bool {
			return slices.ContainsFunc(step.Choices, func(d trace.Choice) bool { return d.Name == c.Name && !sameValue(&c, &d) })
		})
	}
	// Then come all steps of one transition, the most frequent first.
	counts := map[string]int{}
	for _, step := range s.best.Steps[1:] {
		counts[step.Transition]++
	}
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	for _, name := range names[:min(len(names), short)] {
		if counts[name] > 1 {
			butLast(func(step *trace.Step) bool { return step.Transition == name })
		}
	}
}

func sameValue(a, b *trace.Choice) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.InText():
		return a.Text == b.Text
	case a.Kind == trace.Pooled:
		return a.Origin == b.Origin
	case len(a.Among()) > 0 && len(b.Among()) > 0:
		return a.Among()[a.Num] == b.Among()[b.Num]
	}
	return a.Num == b.Num
}

// dropSpans removes halves, then quarters, and so on down to single steps. A cause
// of k steps in a trace of n costs it about 2k·log(n) replays.
func (s *shrinker) dropSpans() {
	size := s.best.Len() / 2
	// Spans of a long trace that has lost few steps since they were tried are unlikely to go now.
	if s.best.Len() > short && s.spansTriedAt > 0 && 4*s.best.Len() > 3*s.spansTriedAt {
		size = 0
	}
	for ; size > 1 && !s.Spent(); size = min(size, s.best.Len()) / 2 {
		for from := 1; from < s.best.Len() && !s.Spent(); {
			to := s.spanEnd(from, size)
			if !s.drop(span(from, to)) {
				from = to
			}
		}
		s.spansTriedAt = s.best.Len()
	}
	// Single steps are removed from the end, so that a step goes before the one that it depends on.
	for i := s.best.Len(); i > 0 && !s.Spent(); i = min(i-1, s.best.Len()) {
		s.dropCarefully(i)
	}
}

// spanEnd returns the end of a span of about the size given. If it can, it makes
// the span a cycle, so that the steps after it still start where they did.
func (s *shrinker) spanEnd(from, size int) int {
	steps := s.best.Steps
	end := min(from+size, s.best.Len())
	for to := end; to > from+size/2; to-- {
		if sameInstanceAndState(steps[from], steps[to]) {
			return to
		}
	}
	return end
}

func sameInstanceAndState(a, b *trace.Step) bool { return a.By == b.By && a.From == b.From }

// dropPairs removes two different steps that may undo each other, like a push and
// a pop: any two in a short trace, and otherwise two that are close.
func (s *shrinker) dropPairs() {
	const near = 4
	for i := 1; i < s.best.Len() && !s.Spent(); i++ {
		for j := i + 1; j < s.best.Len() && (j <= i+near || s.best.Len() <= short); j++ {
			if s.best.Steps[i].Transition != s.best.Steps[j].Transition &&
				s.drop(func(k int, _ *trace.Step) bool { return k == i || k == j }) {
				i = max(0, i-2)
				break
			}
		}
	}
}
