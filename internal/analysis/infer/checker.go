package infer

import (
	"slices"

	"github.com/gombat/gombat/internal/analysis/sample"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A cause is a reason to select a test: a property together with the transition that violated it,
// or a failure. One test is selected for each cause.
type cause struct {
	property propertyKey
	step     pointID
	failure  tb.Identity
}

// A violation is a property that a test's last step violated, or the test's failure.
type violation struct {
	cause
	property *property
	failure  *tb.Failure
}

// A checker checks the properties during one test. It ends the test at the first violation, since
// later ones may only be consequences of it.
type checker struct {
	*inference
	tupleBuilder
	tap *sample.Tap[datum]
	// addsEvidence is true for a generated test, and false for a replay.
	addsEvidence bool

	violations []violation
	// discarded marks a test that violated a precondition, or an invariant that is already reported.
	discarded bool
	// pastReported marks a test that has violated a postcondition that is already reported.
	pastReported bool
	// stateCorrupt marks a test that has violated a well-supported invariant. Its later steps would
	// give misleading evidence about the other properties.
	stateCorrupt bool
}

// newChecker returns a checker for the test that a driver makes. Run the test with the checker's tap.
func (inf *inference) newChecker(driver walk.Driver, addsEvidence bool) *checker {
	c := &checker{inference: inf, addsEvidence: addsEvidence}
	if addsEvidence && inf.Technique == Basic {
		driver = inf.restrict(driver, c)
	} else {
		driver = inf.restrict(driver, nil)
	}
	c.tap = &sample.Tap[datum]{Driver: inf.wrap(driver), Convert: convert, OnStep: c.onStep}
	return c
}

// allowsStep reports whether a step, which may be unfinished, is one that the technique allows.
func (c *checker) allowsStep(s *sample.Step[datum]) bool {
	at := pointID{c.root, atStart}
	if s.Instance != nil {
		at = pointOf(s)
	}
	return c.Technique != Basic || c.meetsPreconditions(at, c.tupleOf(s))
}

// onStep checks a completed step, and reports whether the test is to go on.
func (c *checker) onStep(_ *walk.Walker, s *sample.Step[datum]) bool {
	c.discarded = !c.allowsStep(s)
	if c.discarded {
		return false
	}
	c.visit(s, func(at pointID, _ *graph.Model, _ []*graph.Variable, vt *valueTuple) {
		c.checkReported(at, vt)
		if pt := c.points[at]; pt != nil && !c.discarded {
			c.check(pt, vt)
		}
	})
	if c.discarded {
		c.violations = nil
	} else if c.pastReported {
		c.violations = slices.DeleteFunc(c.violations, func(v violation) bool { return v.property.stage != Invariant })
	}
	return !c.discarded && len(c.violations) == 0 && !c.stateCorrupt
}

func (c *checker) checkReported(at pointID, vt *valueTuple) {
	for _, p := range c.reported {
		if p.point.pointID == at && p.test(vt) >= violated {
			c.pastReported = true
			c.discarded = c.discarded || p.stage == Invariant
		}
	}
}

// check checks a sample against a point's invariants or postconditions.
func (c *checker) check(pt *point, vt *valueTuple) {
	for _, p := range pt.properties {
		if p.stage == Precondition {
			continue
		}
		v := p.test(vt)
		if c.addsEvidence {
			p.countVerdict(c.report.Generated, vt, v)
			c.stateCorrupt = c.stateCorrupt || v == violated && p.stage == Invariant && p.confidence == wellSupported
		}
		if v >= violated && (p.judged || c.All) {
			c.violations = append(c.violations, violation{cause: cause{property: keyOf(p.point, p.claim), step: vt.step}, property: p})
		}
	}
}

// result returns what the test violated, given its failure.
func (c *checker) result(failure *tb.Failure) []violation {
	unfinished := c.tap.Unfinished()
	if failure == nil || c.discarded || len(c.violations) > 0 {
		return c.violations
	}
	if unfinished != nil && !c.allowsStep(unfinished) {
		return nil
	}
	return []violation{{cause: cause{failure: failure.Identity}, failure: failure}}
}
