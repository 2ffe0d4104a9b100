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
	// maxTriesPerSuiteTest bounds the search for tests that Setup does not skip.
	maxTriesPerSuiteTest = 20
)

// runOne runs a test, and returns its failure, if any, and the steps that it took, which are nil if
// Setup skipped it. A mistake in the model or a hang stops the inference.
func (inf *inference) runOne(driver walk.Driver) (*tb.Failure, *trace.Trace) {
	one, _, actual := inf.plan.RunOne(inf.ctx, driver, true)
	inf.stopIfFatal(one)
	if one.Skip != nil {
		inf.skipped.Add(one)
		return nil, nil
	}
	if len(one.Findings) == 0 {
		return nil, actual
	}
	return &one.Findings[0].Failure, actual
}

// stopIfFatal stops the inference if a test's tally shows an error or a hang.
func (inf *inference) stopIfFatal(one *runner.Tally) {
	switch {
	case one.Err != nil:
		inf.err = one.Err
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
	if len(inf.Suite) == 0 && !inf.report.SuiteGenerated { // Setup has skipped every file
		inf.report.SuiteGenerated = true
		inf.generateSuite()
	}
	if len(inf.Suite) == 0 && inf.skipped.Skip != nil && !inf.stopped() {
		inf.err = fmt.Errorf("nothing can be inferred: Setup skips every test: %s", inf.skipped.Skip.Message)
	}
	inf.report.SuiteTests = len(inf.Suite)
}

func (inf *inference) addFile(file *trace.Trace) {
	var driver walk.Driver = &walk.Script{Trace: file, Strict: true}
	// Only a saved failure is kept from the fatal steps. Any other file is known to pass.
	if file.Failure != "" {
		driver = inf.restrict(driver, nil)
	}
	failure, added := inf.addTest(driver)
	switch {
	case !added:
		inf.report.SkippedFiles = append(inf.report.SkippedFiles, file.File)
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
	for n := 0; len(inf.Suite) < tests && n/maxTriesPerSuiteTest < tests && !inf.stopped(); n++ {
		if len(inf.Suite) == 0 && inf.skipped.SkipsAlways() {
			break
		}
		inf.addTest(inf.restrict(stepLimiter{random.Test(int64(n)), steps}, nil))
	}
}

// addTest runs a test, and adds the steps that it took to the suite, unless Setup skips it. It
// returns the test's failure, if any.
func (inf *inference) addTest(driver walk.Driver) (failure *tb.Failure, added bool) {
	failure, actual := inf.runOne(inf.wrap(driver))
	if actual != nil {
		inf.Suite = append(inf.Suite, actual)
		inf.report.SuiteSteps += actual.Len()
	}
	return failure, actual != nil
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
