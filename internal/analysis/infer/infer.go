// Package infer finds the properties that hold in a model's suite, generates tests, and selects
// those that violate one. It follows Xie and Notkin, "Tool-Assisted Unit Test Selection Based on
// Operational Violations", and infers properties as Daikon does.
//
// A program point (point) is a transition, the start of an instance, or the time between steps.
// Each visit to it gives a sample (valueTuple). The suite is run twice, and neither pass keeps its
// samples. The first finds the named values of each point (leaf). From those come the derived
// variables (term) and the candidate properties (hypothesis). The second pass falsifies hypotheses,
// among all samples and under each splitting condition (sampleSet). A hypothesis that survives and
// is justified, meaning unlikely to hold by chance, is a finding. A finding that no other implies
// (pruner) becomes a property.
//
// Generated tests are then checked against the properties (checker). A property that they show to
// be an accident of the suite is dropped as outgrown (evidence). A test that violates any other is
// shrunk and selected.
package infer

import (
	"cmp"
	"context"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A Technique is a way to select tests.
type Technique string

// The techniques.
const (
	Removal    Technique = "removal"    // generation ignores the inferred preconditions
	Basic      Technique = "basic"      // it stays within them
	Structural Technique = "structural" // tests are selected for the code that they reach
)

// A Request holds the settings of one inference.
type Request struct {
	Technique Technique
	// Suite is the existing tests, and GeneratedSuiteTests is how many generated ones to add. If
	// that is 0, some are still added when Suite is empty or has only saved failures.
	Suite               []*trace.Trace
	GeneratedSuiteTests int
	// Each round generates Tests tests of at most Steps steps.
	Tests  int64
	Steps  int
	Rounds int
	// Time bounds the generation of all rounds.
	Time time.Duration
	// All asks for the violations of outgrown properties too.
	All bool
	// Avoid lists the steps that hung or crashed an earlier process.
	Avoid []FatalStep
}

// A FatalStep is a transition that hung or crashed as step number From. No test may take it as that
// step or a later one.
type FatalStep struct {
	Model, Transition string
	From              int
}

// A Wrap is given the driver of each test, and returns the driver to use.
type Wrap func(walk.Driver) walk.Driver

// An inference is the state of one call of Run.
type inference struct {
	Request
	ctx      context.Context
	plan     *runner.Plan
	wrap     Wrap
	deadline time.Time
	report   Report
	// The inference stops once err or report.Hung is set.
	err error
	// skipped is the sum of the single tests that Setup has skipped.
	skipped runner.Tally

	propertySet
	selection
}

// Run infers properties and selects tests.
func Run(ctx context.Context, plan *runner.Plan, r Request, wrap Wrap) (*Report, error) {
	inf := &inference{Request: r, ctx: ctx, plan: plan, wrap: wrap, deadline: time.Now().Add(r.Time)}
	omissions := &walk.Omissions{}
	if r.Technique != Structural { // that samples no steps
		inf.plan = new(*plan)
		inf.plan.Walk.Analysis = omissions
	}
	inf.root, inf.evidence = plan.Walk.Model.Name, map[propertyKey]*evidence{}
	inf.prepareSuite()
	inf.report.OfProperty = plan.Walk.Model.Property
	if inf.Technique == Structural {
		inf.selectByCoverage()
	} else {
		inf.selectByViolation()
		inf.report.Omitted = omissions.Sentences(plan.Walk.Model)
	}
	if inf.report.Hung != nil {
		return &Report{Hung: inf.report.Hung}, nil
	}
	return &inf.report, cmp.Or(inf.err, ctx.Err())
}

// stopped reports whether the inference cannot go on.
func (inf *inference) stopped() bool {
	return inf.err != nil || inf.report.Hung != nil || inf.ctx.Err() != nil
}

func (inf *inference) selectByViolation() {
	var first []*point
	var outgrown []*property
	for more := true; more && inf.report.Rounds < inf.Rounds && !inf.report.TimedOut && !inf.stopped(); {
		inf.report.Rounds++
		inf.inferFromSuite()
		// Violations of a property count only after its first batch, so a small budget gets small batches.
		inf.generate(min(batchSize, max(1, inf.Tests/8)), inf.newCheckedTest, inf.judgeBatch)
		if inf.report.Rounds == 1 {
			first, outgrown = inf.points.sorted(inf.root), inf.outgrown
		}
		more = inf.selectCandidates()
	}
	if !inf.stopped() {
		inf.writeReport(first, outgrown)
	}
}

func (inf *inference) judgeBatch() {
	if !inf.All {
		inf.dropOutgrown()
	}
}
