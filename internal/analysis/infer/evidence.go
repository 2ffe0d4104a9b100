package infer

// A property is a finding that is reported, and checked in generated tests.
type property struct {
	finding
	point *point
	stage Stage
	// text is how it is shown.
	text string
	*evidence
}

// A propertyKey identifies a claim across rounds, each of which infers its claims afresh.
type propertyKey struct {
	pointID
	text string
}

func keyOf(p *point, c claim) propertyKey { return propertyKey{p.pointID, c.display(showOld)} }

// evidence records what generated tests have shown about a property. A small suite makes many
// properties true by accident: if it pushes 1, 2, 3, the stack is sorted and no element is above 3.
// Generated tests violate such properties at once, in recognisable ways. The property is then
// outgrown: it is dropped, and selects no test.
type evidence struct {
	// judged says that the property has been through one batch. Until then, no violation selects a test.
	judged, outgrown bool
	// onlyFromInputs marks a property of values that only ever come from the tests' arguments.
	onlyFromInputs bool

	byTransition                map[pointID]*verdictCounts // keyed by the step that gave the sample
	violations, inputViolations int
	// nonInputValues has the first values of the subject that were not among the test's arguments.
	nonInputValues []scalar

	lastTest       int64 // the number of the last test that checked it, plus 1
	lastVerdict    verdict
	violatedInTest bool // that test has violated it
}

// verdictCounts counts the samples of one transition, in each test up to the first violation.
type verdictCounts struct {
	checked, violations int
	// reached counts the samples that arrived at the bound, and stayed those that remained at it.
	reached, stayed int
}

const (
	// A tentative property is kept if at most this share of each transition's samples violates it.
	maxRareRate = 0.2
	// A bound counts as enforced if steps stayed at it this many times as often as they crossed it.
	minStaysPerCrossing = 16
	// Values that come only from inputs may still include two others: a sentinel, and one that a
	// fault lets through.
	maxNonInputValues = 2
	// For such values, inputs must cause this many times as many violations as anything else does.
	inputViolationRatio = 4
)

// countVerdict counts a verdict.
func (p *property) countVerdict(test int64, vt *valueTuple, v verdict) {
	e := p.evidence
	if e.lastTest != test+1 {
		e.lastTest, e.lastVerdict, e.violatedInTest = test+1, inapplicable, false
	}
	if !e.judged {
		p.noteNonInputValue(vt)
	}
	switch v {
	case violated:
		e.violations++
	case violatedByInput:
		e.inputViolations++
	}
	previous := e.lastVerdict
	e.lastVerdict = v
	if e.violatedInTest || v == inapplicable {
		return
	}
	e.violatedInTest = v >= violated
	if e.byTransition[vt.step] == nil {
		e.byTransition[vt.step] = &verdictCounts{}
	}
	e.byTransition[vt.step].count(v, previous, p.stage)
}

// noteNonInputValue remembers the subject's value if it is none of the test's inputs. It does so
// only for a property of a single term.
func (p *property) noteNonInputValue(vt *valueTuple) {
	if p.other != nil || p.subject.kind == list || len(p.nonInputValues) > maxNonInputValues {
		return
	}
	if d := p.subject.eval(vt); d.present() && !containsScalar(vt.inputs, d.scalar) && !containsScalar(p.nonInputValues, d.scalar) {
		p.nonInputValues = append(p.nonInputValues, d.scalar)
	}
}

// count adds a verdict. previous is the one before it in the same test.
func (c *verdictCounts) count(v, previous verdict, stage Stage) {
	c.checked++
	switch {
	case v >= violated:
		c.violations++
	case v != heldAtBound:
	case stage != Invariant: // a result at its bound counts as both reaching it and staying there
		c.reached = 1
		c.stayed++
	case previous == heldAtBound:
		c.stayed++
	default:
		c.reached++
	}
}

// boundEnforced reports whether some transition reaches the property's bound and then stays at it.
func (e *evidence) boundEnforced() bool {
	for _, r := range e.byTransition {
		if r.reached > 0 && r.stayed >= minStaysPerCrossing*(r.violations+1) {
			return true
		}
	}
	return false
}

// violationRate returns the highest share of any transition's samples that violated the property.
func (e *evidence) violationRate() float64 {
	const smoothing = 5 // keeps a few samples from making a large share
	most := 0.0
	for _, r := range e.byTransition {
		most = max(most, float64(r.violations)/float64(r.checked+smoothing))
	}
	return most
}

// judge decides whether the property is outgrown. It is called between batches.
func (p *property) judge() {
	e := p.evidence
	if !e.judged {
		provenArrangement := p.subject.kind == list && p.confidence == wellSupported
		e.onlyFromInputs = len(e.nonInputValues) <= maxNonInputValues && e.inputViolations > inputViolationRatio*e.violations && !provenArrangement
		e.judged = true
	}
	switch {
	case e.violations+e.inputViolations == 0:
	case e.onlyFromInputs:
		e.outgrown = true
	case p.confidence == tentative:
		e.outgrown = e.violationRate() > maxRareRate
	case p.confidence == observedRange:
		e.outgrown = !e.boundEnforced()
	}
}
