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
	// replayBudget is the most replays for shrinking one test.
	replayBudget = 3000
)

// A selectedTest is a test, with the violations of its last step.
type selectedTest struct {
	trace      *trace.Trace
	violations []violation
	round      int
	// also has the violations of the tests that were merged into it.
	also []violation
}

func (s *selectedTest) hasCause(c cause) bool {
	is := func(v violation) bool { return v.cause == c }
	return slices.ContainsFunc(s.violations, is) || slices.ContainsFunc(s.also, is)
}

// A selection is the tests that have been selected, and the candidates for more.
type selection struct {
	selected []*selectedTest
	// candidates has the shortest test of this round for each cause, in order of discovery.
	candidates []candidate
	// reported has the properties that selected tests violate. After a violated invariant the state
	// is corrupt, so a test ends there and is not selected again. A postcondition may just have
	// been too narrow, so later rounds continue past it, and look for failures and violated
	// invariants.
	reported []*property
}

type candidate struct {
	cause
	trace *trace.Trace
}

// newCheckedTest is the testFactory that collects violations as candidates.
func (inf *inference) newCheckedTest(search walk.Driver) (walk.Driver, func(*walk.TestResult)) {
	ch := inf.newChecker(search, true)
	return ch.tap, func(e *walk.TestResult) {
		for _, v := range ch.result(e.Failure) {
			if i := slices.IndexFunc(inf.candidates, func(c candidate) bool { return c.cause == v.cause }); i < 0 {
				inf.candidates = append(inf.candidates, candidate{v.cause, e.Tape.Trace()})
			} else if len(e.Tape.Steps) < len(inf.candidates[i].trace.Steps) {
				inf.candidates[i].trace = e.Tape.Trace()
			}
		}
	}
}

// replayFor replays a test. It returns nil unless the test shows the cause.
func (inf *inference) replayFor(t *trace.Trace, c cause, detail walk.Detail) *selectedTest {
	if inf.stopped() {
		return nil
	}
	ch := inf.newChecker(&walk.Script{Trace: t, Detail: detail}, false)
	failure, actual := inf.runOne(ch.tap)
	if actual == nil || inf.stopped() {
		return nil
	}
	found := &selectedTest{trace: actual, violations: ch.result(failure), round: inf.report.Rounds}
	if !found.hasCause(c) {
		return nil
	}
	return found
}

// selectCandidates shrinks the candidates, merges those with the same cause, and adds the rest to
// the selection and the suite. It reports whether it added any.
func (inf *inference) selectCandidates() bool {
	known := len(inf.selected)
	slices.SortStableFunc(inf.candidates, func(a, b candidate) int { return a.trace.Len() - b.trace.Len() })
	for _, c := range inf.candidates {
		if slices.ContainsFunc(inf.selected, func(o *selectedTest) bool { return o.hasCause(c.cause) }) {
			continue
		}
		if len(inf.selected) == maxSelected {
			inf.report.Truncated = true
			break
		}
		if found := inf.minimize(c); found != nil {
			inf.selectOrMerge(found)
		}
	}
	inf.candidates = nil
	for _, found := range inf.selected[known:] {
		// A corrupt state would falsify good properties, so a test that violates an invariant joins
		// the suite without its last step.
		steps := found.trace.Steps
		if p := slices.MinFunc(found.violations, bySeverity).property; p != nil && p.stage == Invariant {
			steps = steps[:len(steps)-1]
		}
		if len(steps) > 0 {
			inf.Suite = append(inf.Suite, &trace.Trace{Model: inf.root, Steps: steps})
		}
		for _, v := range found.violations {
			if v.property != nil {
				inf.reported = append(inf.reported, v.property)
			}
		}
	}
	return len(inf.selected) > known
}

// minimize returns the shortest test for a candidate's cause. It returns nil if a replay does not
// show the cause, because the property has since been dropped or the SUT is flaky.
func (inf *inference) minimize(c candidate) *selectedTest {
	replays := 0
	replay := func(t *trace.Trace) (*trace.Trace, bool) {
		replays++
		if found := inf.replayFor(t, c.cause, walk.Shrinking); found != nil {
			return found.trace, true
		}
		return nil, false
	}
	best, shown := replay(c.trace)
	if !shown {
		return nil
	}
	best = shrink.Shrink(best, shrink.Subject{Replay: replay, Models: inf.plan.Models, Spent: func() bool {
		// A slow SUT gets as long for shrinking as it had for generation.
		return replays >= replayBudget || inf.stopped() || time.Since(inf.deadline) > inf.Time
	}})
	return inf.replayFor(best, c.cause, walk.Explaining)
}

// bySuspicion puts failures first, then violated invariants, then postconditions. Within each
// group, properties with more confidence come first, and then those that are violated most rarely.
func bySuspicion(a, b *selectedTest) int {
	x, y := slices.MinFunc(a.violations, bySeverity), slices.MinFunc(b.violations, bySeverity)
	return cmp.Or(bySeverity(x, y), a.trace.Len()-b.trace.Len())
}

func bySeverity(a, b violation) int {
	if a.property == nil || b.property == nil {
		return trueFirst(a.property == nil, b.property == nil)
	}
	p, q := a.property, b.property
	return cmp.Or(cmp.Compare(p.stage, q.stage), cmp.Compare(p.confidence, q.confidence), cmp.Compare(p.violationRate(), q.violationRate()))
}
