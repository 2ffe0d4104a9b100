package infer

import (
	"slices"

	"github.com/gombat/gombat/internal/analysis/sample"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A cause is what tests are selected for, one for each: a property and the transition that
// broke it, or a failure.
type cause struct {
	property propertyKey
	step     place
	failure  tb.Identity
}

// A violation is a property that a test's last step broke, or the test's failure.
type violation struct {
	cause
	property *property
	failure  *tb.Failure
}

// A watch checks the properties in one test, and ends it at the first step that breaks any:
// what goes wrong after that may only follow from it.
type watch struct {
	*study
	framer
	tap *sample.Tap[datum]
	// counted says that the test adds to the evidence.
	counted bool

	violations []violation
	// void marks a test that left the preconditions, or broke an invariant for which a test was selected.
	void bool
	// behind marks one that has broken a postcondition for which a test was selected.
	behind bool
	// spoilt marks a counted one whose state is broken, and would mislead about every other property.
	spoilt bool
}

// watch returns a watch over a driver. The test's own driver is its tap.
func (s *study) watch(driver walk.Driver, counted bool) *watch {
	w := &watch{study: s, counted: counted}
	if counted && s.Technique == Basic {
		driver = s.steer(driver, w)
	} else {
		driver = s.steer(driver, nil)
	}
	w.tap = &sample.Tap[datum]{Driver: s.wrap(driver), Convert: convert, See: w.see}
	return w
}

// admitsStep reports whether a step, which may be unfinished, is one that the technique allows.
func (w *watch) admitsStep(s *sample.Step[datum]) bool {
	at := place{w.root, beginning}
	if s.Instance != nil {
		at = placeOf(s)
	}
	return w.Technique != Basic || w.admits(at, w.frame(s))
}

// see checks a completed step, and reports whether the test is to go on.
func (w *watch) see(_ *walk.Walker, s *sample.Step[datum]) bool {
	w.void = !w.admitsStep(s)
	if w.void {
		return false
	}
	w.visit(s, func(at place, _ *graph.Model, _ []*graph.Variable, f *frame) {
		w.checkFences(at, f)
		if pt := w.points[at]; pt != nil && !w.void {
			w.check(pt, f)
		}
	})
	if w.void {
		w.violations = nil
	} else if w.behind {
		w.violations = slices.DeleteFunc(w.violations, func(v violation) bool { return v.property.stage != Invariant })
	}
	return !w.void && len(w.violations) == 0 && !w.spoilt
}

func (w *watch) checkFences(at place, f *frame) {
	for _, p := range w.fences {
		if p.point.place == at && p.test(f) >= broken {
			w.behind = true
			w.void = w.void || p.stage == Invariant
		}
	}
}

// check tries a point's invariants or postconditions.
func (w *watch) check(pt *point, f *frame) {
	for _, p := range pt.properties {
		if p.stage == Precondition {
			continue
		}
		v := p.test(f)
		if w.counted {
			p.note(w.report.Generated, f, v)
			w.spoilt = w.spoilt || v == broken && p.stage == Invariant && p.nature == law
		}
		if v >= broken && (p.tried || w.All) {
			w.violations = append(w.violations, violation{cause: cause{property: keyOf(p.point, p.claim), step: f.step}, property: p})
		}
	}
}

// end returns what the test violated, given its failure.
func (w *watch) end(failure *tb.Failure) []violation {
	unfinished := w.tap.Unfinished()
	if failure == nil || w.void || len(w.violations) > 0 {
		return w.violations
	}
	if unfinished != nil && !w.admitsStep(unfinished) {
		return nil
	}
	return []violation{{cause: cause{failure: failure.Identity}, failure: failure}}
}
