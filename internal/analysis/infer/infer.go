// Package infer finds the properties that hold in a model's suite, generates tests, and
// selects those that violate one. It follows Xie and Notkin, "Tool-Assisted Unit Test
// Selection Based on Operational Violations", with rules after Daikon's.
//
// The suite is run twice: once to learn which values each point has, and once to try every
// hypothesis about them. Neither pass keeps a sample.
package infer

import (
	"cmp"
	"context"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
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

// An Order says what to do.
type Order struct {
	Technique Technique
	// Suite is the existing tests, and Seeded how many generated ones to add. For 0, a few
	// are added unless there is an existing test that is more than a saved failure.
	Suite  []*trace.Trace
	Seeded int
	// Each round generates Tests tests of at most Steps steps.
	Tests  int64
	Steps  int
	Rounds int
	// Time bounds the generation of all rounds.
	Time time.Duration
	// All asks for the violations of outgrown properties too.
	All bool
	// Avoid lists what has hung or killed an earlier process.
	Avoid []Hazard
}

// A Hazard is a transition that no test is to take as its step number From, or later.
type Hazard struct {
	Model, Transition string
	From              int
}

// A Wrap may put a driver around that of each test.
type Wrap func(walk.Driver) walk.Driver

// A study is the work on one order.
type study struct {
	Order
	ctx      context.Context
	plan     *runner.Plan
	wrap     Wrap
	deadline time.Time
	report   Report
	// err ends the study, and so does a hung test in the report.
	err error

	knowledge
	selection
}

// Run carries out an order.
func Run(ctx context.Context, plan *runner.Plan, o Order, wrap Wrap) (*Report, error) {
	s := &study{Order: o, ctx: ctx, plan: plan, wrap: wrap, deadline: time.Now().Add(o.Time)}
	s.root, s.evidence = plan.Walk.Model.Name, map[propertyKey]*evidence{}
	s.prepareSuite()
	if s.Technique == Structural {
		s.selectByCoverage()
	} else {
		s.selectByViolation()
	}
	if s.report.Hung != nil {
		return &Report{Hung: s.report.Hung}, nil
	}
	return &s.report, cmp.Or(s.err, ctx.Err())
}

// stopped reports whether the study cannot go on.
func (s *study) stopped() bool { return s.err != nil || s.report.Hung != nil || s.ctx.Err() != nil }

func (s *study) selectByViolation() {
	var first []*point
	var outgrown []*property
	for more := true; more && s.report.Rounds < s.Rounds && !s.report.TimedOut && !s.stopped(); {
		s.report.Rounds++
		s.inferFromSuite()
		// A property is on trial for a batch, so a small budget gets small batches.
		s.generate(min(search.BatchSize, max(1, s.Tests/8)), s.hunt, s.judgeBatch)
		if s.report.Rounds == 1 {
			first, outgrown = s.points.sorted(s.root), s.outgrown
		}
		more = s.selectCandidates()
	}
	if !s.stopped() {
		s.writeReport(first, outgrown)
	}
}

func (s *study) judgeBatch() {
	if !s.All {
		s.judge()
	}
}
