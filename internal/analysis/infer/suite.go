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

// A generated suite is kept small, like one written by hand, since whatever it does is assumed to
// be correct.
const (
	suiteSteps                   = 10
	minSuiteTests, maxSuiteTests = 20, 200
	suiteTestsPerTransition      = 4
)

// runOne runs a test, and returns its failure, if any, and the steps that it took. A mistake in the
// model, a Skip or a hang stops the inference.
func (inf *inference) runOne(driver walk.Driver) (*tb.Failure, *trace.Trace) {
	one, _, actual := inf.plan.RunOne(inf.ctx, driver, false, true)
	inf.stopIfFatal(one)
	if len(one.Findings) == 0 {
		return nil, actual
	}
	return &one.Findings[0].Failure, actual
}

// stopIfFatal stops the inference if a test's tally shows an error, a Skip or a hang.
func (inf *inference) stopIfFatal(one *runner.Tally) {
	switch {
	case one.Err != nil:
		inf.err = one.Err
	case one.Skip != nil:
		inf.err = fmt.Errorf("the model's Setup skips the run: %s", one.Skip.Message)
	case one.HungOrCrashed > 0 && len(one.Findings) > 0:
		inf.report.Hung = one.Findings[0]
	}
}

// prepareSuite checks that the suite fits the model, or makes one.
func (inf *inference) prepareSuite() {
	existing := inf.Suite
	hasPassingFile := slices.ContainsFunc(existing, func(t *trace.Trace) bool { return t.Failure == "" })
	inf.Suite, inf.report.SuiteGenerated = nil, inf.GeneratedSuiteTests > 0 || !hasPassingFile
	if inf.report.SuiteGenerated {
		inf.generateSuite()
	}
	for i := 0; i < len(existing) && !inf.stopped(); i++ {
		inf.addFile(existing[i])
	}
	inf.report.SuiteTests = len(inf.Suite)
}

func (inf *inference) addFile(file *trace.Trace) {
	var driver walk.Driver = &walk.Script{Trace: file, Strict: true}
	// Only a saved failure is kept from the fatal steps. Any other file is known to pass.
	if file.Failure != "" {
		driver = inf.restrict(driver, nil)
	}
	switch failure := inf.addTest(driver); {
	case failure == nil:
	case failure.Kind == tb.Misfit:
		inf.err = fmt.Errorf("%s: %s", failure.Pos, failure.Message)
	default:
		inf.report.Failing = append(inf.report.Failing, file.File)
	}
}

func (inf *inference) generateSuite() {
	transitions := 0
	for _, m := range inf.plan.Models {
		transitions += len(m.Transitions)
	}
	tests := cmp.Or(inf.GeneratedSuiteTests, min(max(suiteTestsPerTransition*transitions, minSuiteTests), maxSuiteTests))
	steps := max(suiteSteps, 2*len(inf.plan.Walk.Model.States))
	// Plain walks have none of the boundary values that generated tests will.
	random := search.NewRandom(search.Settings{Seed: ^*inf.plan.Seed, Model: inf.root, RandomWalk: true})
	for n := 0; n < tests && !inf.stopped(); n++ {
		inf.addTest(inf.restrict(stepLimiter{random.Test(int64(n)), steps}, nil))
	}
}

// addTest runs a test, adds the steps that it took to the suite, and returns its failure, if any.
func (inf *inference) addTest(driver walk.Driver) *tb.Failure {
	failure, actual := inf.runOne(inf.wrap(driver))
	if actual != nil {
		inf.Suite = append(inf.Suite, actual)
		inf.report.SuiteSteps += actual.Len()
	}
	return failure
}

// inferFromSuite discards the points, and infers them again from the current suite.
func (inf *inference) inferFromSuite() {
	inf.points, inf.usages = points{}, usages{}
	inf.visitSuite(inf.collectValues)
	for _, p := range inf.points {
		p.prepare()
	}
	inf.visitSuite(inf.addSample)
	inf.deriveProperties()
	inf.original = nil
	for _, pt := range inf.points {
		for _, p := range pt.properties {
			inf.original = append(inf.original, p.evidence)
		}
	}
}

func (inf *inference) visitSuite(visit visitor) {
	for i := 0; i < len(inf.Suite) && !inf.stopped(); i++ {
		var builder tupleBuilder
		inf.runOne(&sample.Tap[datum]{Driver: inf.wrap(&walk.Script{Trace: inf.Suite[i]}), Convert: convert, OnStep: func(_ *walk.Walker, step *sample.Step[datum]) bool {
			builder.visit(step, visit)
			return true
		}})
	}
}
