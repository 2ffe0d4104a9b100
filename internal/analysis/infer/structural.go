package infer

import (
	"testing"

	"github.com/gombat/gombat/internal/engine/walk"
)

// maxShortTests limits the tests that are kept short, so that there is time left for long ones.
const maxShortTests = 2500

// selectByCoverage reports each generated test that reaches code which neither the suite nor an
// earlier test has. A test binary can read only its total coverage, so mbtrun uses other processes
// to find which code that is, and to shrink the tests.
func (inf *inference) selectByCoverage() {
	inf.report.Rounds, inf.report.Suite = 1, inf.Suite
	covered := testing.Coverage()
	ramp := max(1, min(inf.Tests/4, maxShortTests))
	inf.generate(batchSize, func(search walk.Driver) (walk.Driver, func(*walk.TestResult)) {
		// Short tests come first, since they are the quickest to shrink.
		steps := 1 + int(min(inf.report.Generated, ramp)*int64(inf.Steps)/ramp)
		return inf.wrap(inf.restrict(stepLimiter{search, steps}, nil)), func(e *walk.TestResult) {
			if now := testing.Coverage(); now > covered {
				covered, inf.report.Selected = now, append(inf.report.Selected, Selected{Trace: e.Tape.Trace(), Round: 1})
			}
		}
	}, func() {})
}
