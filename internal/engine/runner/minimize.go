package runner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/shrink"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// replayBudget is what shrinking one failure may spend. A replay costs 1, and
	// 1 more for each stepsPerReplay steps or choices.
	replayBudget   = 10_000
	stepsPerReplay = 2_000
	// A replay that hangs costs more, since it takes long and leaks a goroutine;
	// much more if that goroutine keeps a processor busy.
	hangCost, spinCost = replayBudget / 20, replayBudget / 4
	stuckCost          = replayBudget / 200
	// confirmations is how often a shrunk failure must repeat not to be flaky, and
	// samples how many replays measure one that is.
	confirmations, samples = 16, 20
)

// A Replayer runs a trace leniently. It returns the failure, if any, and the steps that were really
// taken. With shortTimeout, a step may count as hung well before the StepTimeout.
type Replayer func(t *trace.Trace, detail walk.Detail, shortTimeout bool) (*tb.Failure, *trace.Trace)

// MinimizeRemotely is Run.Minimize for a replayer that starts a new process for each replay at the
// detail walk.Explaining. It shrinks until late returns true, and then finds the cause. It reports
// whether the shrunk trace fails only in a process that has run other tests. prefetch may be nil.
func MinimizeRemotely(f *Finding, replay Replayer, prefetch shrink.Prefetch, models []*graph.Model, late func() bool) (needsOthers bool) {
	m := &minimizer{Finding: f, Shrinking: &Shrinking{}, replay: replay, prefetch: prefetch, outOfTime: late, remote: true}
	m.minimize(models)
	if f.Repeats() {
		m.findCause(models)
	}
	return m.needsOthers
}

// Repeats reports whether a finding has been shrunk to steps that fail every time, and are cheap to
// replay. Only then can it be told from other bugs at its line.
func (f *Finding) Repeats() bool {
	return f.Flaky == "" && !f.Hung && !f.Unfinished && !f.Trace.Property && f.FoundAs == nil && !f.Trace.DependsOnScheduling() &&
		(f.Kind == tb.Assertion || f.Kind == tb.Error || f.Kind == tb.Panic) && !f.HasNoSteps()
}

func (m *minimizer) minimize(models []*graph.Model) {
	f, late := m.Finding, m.outOfTime
	m.tries = 1
	if f.Stalled {
		return
	}
	defer func(found tb.Identity) {
		if found != f.Identity && (found.Kind == tb.NotLinearizable || f.Kind == tb.NotLinearizable) {
			f.FoundAs = cmp.Or(f.FoundAs, &found)
		}
	}(f.Identity)
	if f.Trace.DependsOnScheduling() && !f.IsSample && !m.minimizeByRepeating(models) {
		return
	}
	best := m.repeat(f.Trace)
	if best == nil && f.IsSample {
		f.Flaky, f.Unfinished = "it did not repeat", late()
		return
	}
	if best == nil {
		best = m.measure(f.Trace)
		if best == nil {
			m.giveUp()
			return
		}
	}
	firstShortest := best
	subject := shrink.Subject{
		Replay: func(t *trace.Trace) (*trace.Trace, bool) {
			actual, failed := m.repeatOrPass(t, m.tries)
			if failed && actual.Len() < firstShortest.Len() {
				firstShortest = actual
			}
			if m.Progress != nil {
				m.Progress(firstShortest, m.Replays)
			}
			return actual, failed
		},
		Rejected: &m.Rejected,
		Spent:    func() bool { return m.spent >= replayBudget || late() },
		Models:   models,
		// A sample must not slip into the bug that other tests show.
		NoNewTransitions: f.IsSample,
	}
	if m.tries == 1 && !f.isSlow() {
		subject.Prefetch = m.prefetch
	}
	best = shrink.Shrink(best, subject)
	subject.Prefetch = nil
	// If the failure turns out to be flaky only now, the shrinker has taken lucky passes for real
	// ones, so it runs again with more tries.
	if m.tries == 1 && !f.isSlow() {
		m.confirmed = m.hits(best, confirmations) == confirmations
		if !m.confirmed && !late() && m.measure(best) != nil {
			m.Rejected = nil
			best = shrink.Shrink(best, subject)
		}
	}
	// A flaky candidate passes all its tries at times, so each gets a second chance.
	if m.tries > 1 && !f.isSlow() {
		m.Rejected = nil
		best = shrink.Shrink(best, subject)
	}
	f.Unfinished = late()
	if !f.isSlow() {
		m.explain(slices.Repeat([]*trace.Trace{best}, 2*m.tries))
		return
	}
	// With the short timeout, a step that is only slow counts as hung, so the shrinker may have
	// removed too much.
	m.explain(slices.Concat(slices.Repeat([]*trace.Trace{best}, m.tries), []*trace.Trace{firstShortest, f.Trace}))
}

type minimizer struct {
	*Finding
	*Shrinking
	replay    Replayer
	prefetch  shrink.Prefetch
	outOfTime func() bool
	spent     int
	tries     int // how often a candidate must pass to count as passing
	// anyLastStep lets a shorter trace break the same invariant by another transition. That may be
	// another bug, so it is only for a run that reports no other failure anyway.
	anyLastStep bool
	// confirmed says that a shrunk trace has failed every time.
	confirmed bool
	// remote and needsOthers are described at MinimizeRemotely.
	remote, needsOthers bool
}

// once replays a trace, and returns the steps taken. The failure is nil unless it has the finding's
// identity.
func (m *minimizer) once(t *trace.Trace, detail walk.Detail) (*tb.Failure, *trace.Trace) {
	failure, actual := m.replay(t, detail, (m.isSlow() || m.Kind == tb.Stuck) && detail != walk.Explaining)
	m.Replays++
	m.spent += 1 + max(t.Len(), t.CountChoices())/stepsPerReplay
	m.spendOn(failure)
	if !m.same(failure) {
		return nil, actual
	}
	return failure, actual
}

// spendOn charges what a replay's failure, which may be nil, costs beyond its steps.
func (m *minimizer) spendOn(failure *tb.Failure) {
	switch {
	case failure == nil:
	case failure.Spinning:
		m.spent += spinCost
	case failure.Hung:
		m.spent += hangCost
	case failure.TimedOut:
		m.spent += stuckCost
	}
}

// same reports whether a failure, which may be nil, counts as the finding's.
func (m *minimizer) same(failure *tb.Failure) bool {
	if failure == nil {
		return false
	}
	// An effect that fails is reported as itself if no calls have overlapped, and otherwise as its reference.
	sameReference := m.Kind == tb.NotLinearizable && failure.Reference == m.Pos || failure.Kind == tb.NotLinearizable && failure.Pos == m.Reference
	return sameReference || failure.Identity == m.Identity || m.anyLastStep && failure.During == m.During && failure.Line() == m.Line()
}

// repeat replays a trace, and returns nil unless it fails in the same way.
func (m *minimizer) repeat(t *trace.Trace) *trace.Trace {
	if actual, failed := m.repeatOrPass(t, 1); failed {
		return actual
	}
	return nil
}

// repeatOrPass replays a trace until it fails in the same way, and returns the last replay.
func (m *minimizer) repeatOrPass(t *trace.Trace, times int) (actual *trace.Trace, failed bool) {
	var failure *tb.Failure
	for i := 0; i < times && failure == nil && !m.outOfTime(); i++ {
		failure, actual = m.once(t, walk.Shrinking)
	}
	return actual, failure != nil
}

func (m *minimizer) hits(t *trace.Trace, times int) int {
	hits := 0
	for range times {
		if m.repeat(t) != nil {
			hits++
		}
	}
	return hits
}

// measure finds how many tries a flaky trace needs, and returns one of its failing
// runs, or nil.
func (m *minimizer) measure(t *trace.Trace) (failing *trace.Trace) {
	hits := 0
	for i := 0; i < samples && m.spent < replayBudget/2 || i == 0; i++ {
		if actual := m.repeat(t); actual != nil {
			hits, failing = hits+1, actual
		}
	}
	// At a rate p, 3/p tries miss one failure in twenty.
	m.tries = min(samples, 3*samples/max(hits, 1))
	return failing
}

// explain replays the attempts with results, variables and logs. The first that fails becomes the
// finding's trace.
func (m *minimizer) explain(attempts []*trace.Trace) {
	best := attempts[0]
	var failure *tb.Failure
	var actual *trace.Trace
	for i := 0; i < len(attempts) && failure == nil && (i == 0 || !m.outOfTime()); i++ {
		failure, actual = m.once(attempts[i], walk.Explaining)
	}
	switch {
	case failure != nil:
		m.Failure, best = *failure, actual.WithStableElements(func() (again *trace.Trace) {
			if !m.isSlow() && !m.outOfTime() {
				_, again = m.once(actual, walk.Explaining)
			}
			return again
		})
	case m.outOfTime():
		m.LeakUnchecked = m.remote // there, the check is that this replay fails in a new process
	case m.confirmed && m.remote:
		m.Trace, m.Flaky, m.needsOthers = m.Trace.Completed(), onlyAfterOthers, true
		return
	default:
		m.giveUp()
		return
	}
	best.Failure = m.Headline()
	m.Trace = best
	if m.tries > 1 {
		m.Flaky = "it does not fail every time"
		if !m.isSlow() && !m.outOfTime() {
			m.Flaky = fmt.Sprintf("this trace failed while it was shrunk, but in none of %d more replays", samples)
			if hits := m.hits(best, samples); hits > 0 {
				m.Flaky = fmt.Sprintf("this trace failed in %d of %d replays", hits, samples)
			}
			m.Flaky += m.explainPass(best)
		}
	}
}

// explainPass looks for a replay of a flaky trace that goes another way, and returns a clause
// that says where, or "".
func (m *minimizer) explainPass(t *trace.Trace) string {
	const tries = 8
	for i := 0; i < tries && !m.outOfTime(); i++ {
		failure, replayed := m.replay(t, walk.Explaining, false)
		if replayed == nil || m.same(failure) {
			continue
		}
		if description, informative := divergence(t, replayed, failure); informative {
			return "; once, " + description
		}
		break
	}
	return ""
}

// giveUp leaves a failure that does not repeat as it was found, and says where a replay differs from
// it.
func (m *minimizer) giveUp() {
	m.Unfinished = m.outOfTime()
	if m.Unfinished {
		m.LeakUnchecked = m.remote
		return
	}
	original := m.Trace
	failure, replayed := m.replay(original, walk.Explaining, false)
	switch same := m.same(failure); {
	case same && m.isSlow():
		// With the short timeout, the replays had stopped at an earlier step, which is only slow.
		replayed.Failure = failure.Headline()
		m.Failure, m.Trace = *failure, replayed
		return
	case same:
		m.Flaky = fmt.Sprintf("it repeated rarely in %d replays", m.Replays)
	case replayed != nil:
		description, _ := divergence(original, replayed, failure)
		m.Flaky = fmt.Sprintf("it did not repeat in %d replays; %s", m.Replays, description)
	}
	m.Trace = original.Completed()
}
