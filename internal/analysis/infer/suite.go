package infer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/analysis/sample"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A seeded suite has to be weak, as one written by hand is: what it already does is taken for right.
const (
	seededSteps              = 10
	leastSeeded, mostSeeded  = 20, 200
	seededTestsPerTransition = 4
)

// runOne runs a test, and returns its failure, if any, and how it went. A mistake in the
// model, a Skip or a hang stops the study.
func (s *study) runOne(driver walk.Driver) (*tb.Failure, *trace.Trace) {
	one, _, actual := s.plan.RunOne(s.ctx, driver, false, true)
	s.heed(one)
	if len(one.Findings) == 0 {
		return nil, actual
	}
	return &one.Findings[0].Failure, actual
}

// heed stops the study if one test's tally says that it cannot go on.
func (s *study) heed(one *runner.Tally) {
	switch {
	case one.Err != nil:
		s.err = one.Err
	case one.Skip != nil:
		s.err = fmt.Errorf("the model's Setup skips the run: %s", one.Skip.Message)
	case one.Lost > 0 && len(one.Findings) > 0:
		s.report.Hung = one.Findings[0]
	}
}

// prepareSuite checks that the suite fits the model, or makes one.
func (s *study) prepareSuite() {
	given := s.Suite
	written := slices.ContainsFunc(given, func(t *trace.Trace) bool { return t.Failure == "" })
	if s.Suite, s.report.Seeded = nil, s.Seeded > 0 || !written; s.report.Seeded {
		s.seedSuite()
	}
	for i := 0; i < len(given) && !s.stopped(); i++ {
		s.addFile(given[i])
	}
	s.report.SuiteTests = len(s.Suite)
}

func (s *study) addFile(file *trace.Trace) {
	var driver walk.Driver = &walk.Script{Trace: file, Strict: true}
	// A file that is not a failure's has passed, wherever its steps lie.
	if file.Failure != "" {
		driver = s.steer(driver, nil)
	}
	switch failure := s.addTest(driver); {
	case failure == nil:
	case failure.Kind == tb.Misfit:
		s.err = fmt.Errorf("%s: %s", failure.Pos, failure.Message)
	default:
		s.report.Failing = append(s.report.Failing, file.File)
	}
}

func (s *study) seedSuite() {
	transitions := 0
	for _, m := range s.plan.Family {
		transitions += len(m.Transitions)
	}
	tests := cmp.Or(s.Seeded, min(max(seededTestsPerTransition*transitions, leastSeeded), mostSeeded))
	steps := max(seededSteps, 2*len(s.plan.Walk.Model.States))
	// Plain walks have none of the boundary values that generated tests will.
	random := search.NewRandom(search.Settings{Seed: ^*s.plan.Seed, Model: s.root, Plain: true})
	for n := 0; n < tests && !s.stopped(); n++ {
		s.addTest(s.steer(limited{random.Test(int64(n)), steps}, nil))
	}
}

// addTest runs a test, adds it to the suite as it went, and returns its failure, if any.
func (s *study) addTest(driver walk.Driver) *tb.Failure {
	failure, actual := s.runOne(s.wrap(driver))
	if actual != nil {
		s.Suite = append(s.Suite, actual)
		s.report.SuiteSteps += actual.Len()
	}
	return failure
}

// inferFromSuite replaces the points by those of the suite as it is now.
func (s *study) inferFromSuite() {
	s.points, s.traits = points{}, traits{}
	s.visitSuite(s.survey)
	for _, p := range s.points {
		p.open()
	}
	s.visitSuite(s.learn)
	s.conclude()
	s.original = nil
	for _, pt := range s.points {
		for _, p := range pt.properties {
			s.original = append(s.original, p.evidence)
		}
	}
}

func (s *study) visitSuite(visit visitor) {
	for i := 0; i < len(s.Suite) && !s.stopped(); i++ {
		var fr framer
		s.runOne(&sample.Tap[datum]{Driver: s.wrap(&walk.Script{Trace: s.Suite[i]}), Convert: convert, See: func(_ *walk.Walker, step *sample.Step[datum]) bool {
			fr.visit(step, visit)
			return true
		}})
	}
}
