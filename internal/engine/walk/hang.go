package walk

import (
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// takeOver ends the test of a walker that is stuck, and replaces the walker. The
// test fails as hung if a reason is given. It returns nil if the walker turns out
// to have finished.
func (s *Supervisor) takeOver(why string) *TestResult {
	w := s.walker
	w.mu.Lock()
	t := w.test
	w.abandonedByWatchdog = t != nil
	w.mu.Unlock()
	if t == nil {
		return nil
	}
	remains := w.copyOfStuck()
	if why != "" {
		f := hangFailure(why, int(w.goroutine.Load()))
		remains.locate(f, true)
		t.Report(*f)
	}
	ending := t.end(&remains.Tape, remains.Taken)
	ending.Hung = true
	for _, family := range remains.groups {
		if family.Slots[graph.LaunchSlot] > 0 {
			s.saved.Add(&family.Model)
		}
	}
	s.walker = newWalker(s.cfg)
	if s.cfg.Bubble == nil { // what belongs to a bubble cannot be touched from here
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
	return &ending
}

// copyOfStuck copies what a stuck walker has recorded. The walker's goroutine has
// not moved for a long time, and if it wakes it finds its test ended and exits,
// at most counting some guards on the way. The race detector cannot know this: publish
// orders the walker's earlier writes, and norace excuses those last ones.
//
//go:norace
func (w *Walker) copyOfStuck() *Walker {
	w.published.Load()
	r := &Walker{cfg: w.cfg, Taken: w.Taken, phase: w.phase, current: w.current, invariant: w.invariant}
	r.Tape = Tape{property: w.Tape.property, Steps: quietCopy(w.Tape.Steps), Choices: quietCopy(w.Tape.Choices), launches: quietCopy(w.Tape.launches), annotations: quietCopy(w.Tape.annotations)}
	if len(r.Tape.launches) == 0 {
		r.Tape.launches = []launch{{ref: trace.Ref{Model: w.cfg.Model.Name}}}
	}
	for _, f := range w.groups {
		c := &modelGroup{Model: f.Model}
		c.Slots, c.Requires = quietCopy(f.Slots), quietCopy(f.Requires)
		c.DeadEnds, c.Overlaps = quietCopy(f.DeadEnds), quietCopy(f.Overlaps)
		c.Flaws = quietCopy(f.Flaws)
		for _, m := range f.opened {
			for _, slot := range m.slots {
				c.Slots[slot] += max(0, m.hits-1)
			}
		}
		r.groups = append(r.groups, c)
	}
	if r.phase == acting {
		r.Taken++
	}
	return r
}

// quietCopy is slices.Clone, unseen by the race detector.
//
//go:norace
func quietCopy[E any](s []E) []E {
	c := make([]E, len(s))
	for i := range s { //nolint:staticcheck // the built-in copy reports to the race detector
		c[i] = s[i]
	}
	return c
}
