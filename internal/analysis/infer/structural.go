package infer

import (
	"testing"

	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/walk"
)

// mostShortTests bounds the tests that are kept short, lest time run out before a long one is tried.
const mostShortTests = 2500

// selectByCoverage reports the generated tests that reach code which neither the suite nor an
// earlier one has. A test binary cannot clear its counters or tell them apart, so it is for
// other processes to find which code that is, and to shrink the tests.
func (s *study) selectByCoverage() {
	s.report.Rounds, s.report.Suite = 1, s.Suite
	covered := testing.Coverage()
	ramp := max(1, min(s.Tests/4, mostShortTests))
	s.generate(search.BatchSize, func(search walk.Driver) (walk.Driver, func(*walk.Ending)) {
		// Short tests come first, since they are the quickest to shrink.
		steps := 1 + int(min(s.report.Generated, ramp)*int64(s.Steps)/ramp)
		return s.wrap(s.steer(limited{search, steps}, nil)), func(e *walk.Ending) {
			if now := testing.Coverage(); now > covered {
				covered, s.report.Selected = now, append(s.report.Selected, Selected{Trace: e.Tape.Trace(), Round: 1})
			}
		}
	}, func() {})
}
