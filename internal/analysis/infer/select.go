package infer

import (
	"cmp"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/shrink"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// maxSelected is more tests than anyone inspects. It bounds the time spent on shrinking.
	maxSelected = 100
	// replayBudget is what shrinking one test may spend.
	replayBudget = 3000
)

// A specimen is a test with what its last step violates.
type specimen struct {
	trace      *trace.Trace
	violations []violation
	round      int
	// also has what tests that were folded into it violate.
	also []violation
}

func (s *specimen) shows(c cause) bool {
	is := func(v violation) bool { return v.cause == c }
	return slices.ContainsFunc(s.violations, is) || slices.ContainsFunc(s.also, is)
}

// A selection is the tests that have been selected, and the candidates for more.
type selection struct {
	selected []*specimen
	// candidates has the shortest test of this round for each cause, in order of discovery.
	candidates []candidate
	// fences are the properties that selected tests broke. Behind an invariant the state is
	// suspect, and all that goes wrong has the same cause. A postcondition may just have been too
	// narrow, so later rounds look behind it, for failures and broken invariants.
	fences []*property
}

type candidate struct {
	cause
	trace *trace.Trace
}

// hunt is the trial that looks for violations.
func (s *study) hunt(search walk.Driver) (walk.Driver, func(*walk.Ending)) {
	w := s.watch(search, true)
	return w.tap, func(e *walk.Ending) {
		for _, v := range w.end(e.Failure) {
			if i := slices.IndexFunc(s.candidates, func(c candidate) bool { return c.cause == v.cause }); i < 0 {
				s.candidates = append(s.candidates, candidate{v.cause, e.Tape.Trace()})
			} else if len(e.Tape.Steps) < len(s.candidates[i].trace.Steps) {
				s.candidates[i].trace = e.Tape.Trace()
			}
		}
	}
}

// examine replays a test. It returns nil unless the test shows the cause.
func (s *study) examine(t *trace.Trace, c cause, detail walk.Detail) *specimen {
	if s.stopped() {
		return nil
	}
	w := s.watch(&walk.Script{Trace: t, Detail: detail}, false)
	failure, actual := s.runOne(w.tap)
	if s.stopped() {
		return nil
	}
	found := &specimen{trace: actual, violations: w.end(failure), round: s.report.Rounds}
	if !found.shows(c) {
		return nil
	}
	return found
}

// selectCandidates shrinks and folds the candidates, and adds those that are left to the
// selection and the suite. It reports whether there were any.
func (s *study) selectCandidates() bool {
	known := len(s.selected)
	slices.SortStableFunc(s.candidates, func(a, b candidate) int { return a.trace.Len() - b.trace.Len() })
	for _, c := range s.candidates {
		if slices.ContainsFunc(s.selected, func(o *specimen) bool { return o.shows(c.cause) }) {
			continue
		}
		if len(s.selected) == maxSelected {
			s.report.Truncated = true
			break
		}
		if found := s.minimize(c); found != nil {
			s.fold(found)
		}
	}
	s.candidates = nil
	for _, found := range s.selected[known:] {
		// A broken state would teach that anything goes, so such a test joins without its last step.
		steps := found.trace.Steps
		if p := slices.MinFunc(found.violations, byWeight).property; p != nil && p.stage == Invariant {
			steps = steps[:len(steps)-1]
		}
		if len(steps) > 0 {
			s.Suite = append(s.Suite, &trace.Trace{Model: s.root, Steps: steps})
		}
		for _, v := range found.violations {
			if v.property != nil {
				s.fences = append(s.fences, v.property)
			}
		}
	}
	return len(s.selected) > known
}

// minimize returns the shortest test for a candidate's cause, or nil if the candidate does
// not show it again: the property has been given up since, or the SUT is flaky.
func (s *study) minimize(c candidate) *specimen {
	replays := 0
	replay := func(t *trace.Trace) *trace.Trace {
		replays++
		if found := s.examine(t, c.cause, walk.Shrinking); found != nil {
			return found.trace
		}
		return nil
	}
	best := replay(c.trace)
	if best == nil {
		return nil
	}
	best = shrink.Shrink(best, shrink.Subject{Replay: replay, Models: s.plan.Family, Spent: func() bool {
		// A slow SUT gets as long for shrinking as it had for generation.
		return replays >= replayBudget || s.stopped() || time.Since(s.deadline) > s.Time
	}})
	return s.examine(best, c.cause, walk.Explaining)
}

// bySuspicion puts failures first, then broken invariants, then postconditions. Among those of
// one sort, the first is the one whose property generated tests have broken most rarely.
func bySuspicion(a, b *specimen) int {
	x, y := slices.MinFunc(a.violations, byWeight), slices.MinFunc(b.violations, byWeight)
	return cmp.Or(byWeight(x, y), a.trace.Len()-b.trace.Len())
}

func byWeight(a, b violation) int {
	if a.property == nil || b.property == nil {
		return trueFirst(a.property == nil, b.property == nil)
	}
	p, q := a.property, b.property
	return cmp.Or(cmp.Compare(p.stage, q.stage), cmp.Compare(p.nature, q.nature), cmp.Compare(p.hazard(), q.hazard()))
}
