package walk

import (
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// takeOver ends the test of a walker that is stuck, and replaces the walker. The test gets the
// failure f, unless that is nil; or else it fails as hung for the reason why, unless that is empty.
// takeOver returns nil if the walker has finished its test in the meantime.
func (s *Supervisor) takeOver(f *tb.Failure, why string) *TestResult {
	w := s.walker
	w.mu.Lock()
	t := w.test
	w.abandonedByWatchdog = t != nil
	w.mu.Unlock()
	if t == nil {
		return nil
	}
	stuck := w.copyOfStuck()
	if why != "" {
		f = stuck.stalledFailure(t, why)
	}
	inCall := f != nil || w.cfg.Instrumented != nil
	if why != "" && f == nil {
		f = hangFailure(why, int(w.goroutine.Load()))
	}
	if f != nil {
		stuck.locate(f, !inCall)
		t.Report(*f)
	}
	result := t.end(&stuck.Tape, stuck.Taken)
	result.Hung = true
	for _, group := range stuck.groups {
		if group.Slots[graph.LaunchSlot] > 0 {
			s.saved.Add(&group.Model)
		}
	}
	s.walker = newWalker(s.cfg)
	if s.cfg.Bubble == nil { // what belongs to a bubble cannot be touched from here
		t.wakeThreads()
		t.cleanupTakenOver.Store(true)
		cleaned := make(chan struct{})
		go func() {
			defer close(cleaned)
			w.cleanUp(t, true)
		}()
		select {
		case <-cleaned:
		case <-time.After(grace):
		}
	}
	return &result
}

// copyOfStuck copies what a stuck walker has recorded, without a lock. That is safe because the
// walker's goroutine has made no progress for a long time. If it wakes, it counts some guards at
// most, and then sees that its test has ended and exits. The race detector cannot know this, so
// publish orders the walker's earlier writes before the copy, and go:norace hides the later ones.
//
//go:norace
func (w *Walker) copyOfStuck() *Walker {
	w.published.Load()
	r := &Walker{cfg: w.cfg, Taken: w.Taken, phase: w.phase, current: w.current, invariant: w.invariant}
	r.Tape = Tape{
		Steps: cloneNoRace(w.Tape.Steps), Choices: cloneNoRace(w.Tape.Choices), launches: cloneNoRace(w.Tape.launches),
		annotations: cloneNoRace(w.Tape.annotations), endChecks: cloneNoRace(w.Tape.endChecks), property: w.Tape.property,
		timings: cloneNoRace(w.Tape.timings), resumed: w.Tape.resumed, concurrent: w.Tape.concurrent, clients: w.Tape.clients,
	}
	if len(r.Tape.launches) == 0 {
		r.Tape.launches = []launch{{ref: trace.Ref{Model: w.cfg.Model.Name}}}
	}
	for _, group := range w.groups {
		c := &modelGroup{Model: group.Model}
		c.Slots, c.Requires = cloneNoRace(group.Slots), cloneNoRace(group.Requires)
		c.DeadEnds, c.Overlaps = cloneNoRace(group.DeadEnds), cloneNoRace(group.Overlaps)
		c.Flaws, c.Counters = cloneNoRace(group.Flaws), cloneNoRace(group.Counters)
		for _, set := range group.activeSets {
			for _, slot := range set.slots {
				c.Slots[slot] += max(0, set.hits-1)
			}
		}
		r.groups = append(r.groups, c)
	}
	if r.phase == acting && r.Tape.resumed == 0 {
		r.Taken++
	}
	return r
}

// cloneNoRace is like slices.Clone, but the race detector does not see its reads.
//
//go:norace
func cloneNoRace[E any](s []E) []E {
	c := make([]E, len(s))
	for i := range s { //nolint:staticcheck // the built-in copy reports to the race detector
		c[i] = s[i]
	}
	return c
}
