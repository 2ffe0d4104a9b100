package infer

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// A propertySet holds the properties inferred from a suite, and the evidence about them from
// generated tests.
type propertySet struct {
	root   string
	points points
	usages usages
	// evidence is kept from one round to the next.
	evidence map[propertyKey]*evidence
	// original has the evidence of the properties as they were first inferred, and outgrown lists
	// those of them that were dropped. The weaker properties that replaced them are in neither.
	original []*evidence
	outgrown []*property
}

// collectValues is the visitor of the first pass over a suite. addSample is that of the second.
func (ps *propertySet) collectValues(at pointID, m *graph.Model, variables []*graph.Variable, vt *valueTuple) {
	if ps.points[at] == nil {
		ps.points[at] = &point{pointID: at, graph: m, usages: ps.usages}
	}
	if at.transition != betweenSteps {
		ps.usages.update(vt, variables)
	}
	ps.points[at].collectValues(vt, variables)
}

func (ps *propertySet) addSample(at pointID, _ *graph.Model, _ []*graph.Variable, vt *valueTuple) {
	if p := ps.points[at]; p != nil { // a flaky SUT may go elsewhere the second time
		p.addSample(vt)
	}
}

// deriveProperties sets each point's properties from its samples, leaving out those that are outgrown.
func (ps *propertySet) deriveProperties() {
	outgrown := func(p *point, c claim) bool {
		e := ps.evidence[keyOf(p, c)]
		return e != nil && e.outgrown
	}
	invariants := map[string]*invariantSet{ps.root: newInvariantSet()} // by model
	for _, p := range ps.points.sorted(ps.root) {
		if invariants[p.model] == nil {
			invariants[p.model] = newInvariantSet()
		}
		known := invariants[p.model]
		if p.model != ps.root && p.transition != betweenSteps && !p.hidesVariable() {
			known = known.with(invariants[ps.root])
		}
		c := p.prune(known, outgrown)
		p.properties = nil
		for _, f := range c.found {
			p.properties = append(p.properties, ps.propertyOf(c, f))
		}
	}
}

func (ps *propertySet) propertyOf(pr *pruner, f finding) *property {
	key := keyOf(pr.point, f.claim)
	if ps.evidence[key] == nil {
		ps.evidence[key] = &evidence{byTransition: map[pointID]*verdictCounts{}}
	}
	p := &property{finding: f, point: pr.point, evidence: ps.evidence[key]}
	switch {
	case pr.transition == betweenSteps:
		p.stage, p.text = Invariant, f.fullText(omitOld)
	case !f.subject.isOutput():
		p.stage, p.text = Precondition, f.fullText(omitOld)
	case f.other != nil && f.other == f.subject.old: // without "old", the two sides would be the same
		kept := f.other.leaves(nil)
		p.stage, p.text = Postcondition, f.fullText(func(l *leaf) bool { return !slices.Contains(kept, l) && pr.unchanged(l) })
	default:
		p.stage, p.text = Postcondition, f.fullText(pr.unchanged)
	}
	return p
}

// dropOutgrown replaces the properties that generated tests have shown to be accidents.
func (ps *propertySet) dropOutgrown() {
	changed := false
	for _, pt := range ps.points.sorted(ps.root) {
		for _, p := range pt.properties {
			if p.stage == Precondition {
				continue
			}
			p.judge()
			changed = changed || p.outgrown
			if p.outgrown && slices.Contains(ps.original, p.evidence) {
				ps.outgrown = append(ps.outgrown, p)
			}
		}
	}
	if changed {
		ps.deriveProperties()
	}
}

// meetsPreconditions reports whether the values that a step has so far violate no precondition.
func (ps *propertySet) meetsPreconditions(at pointID, vt *valueTuple) bool {
	p := ps.points[at]
	return p == nil || !slices.ContainsFunc(p.properties, func(p *property) bool { return p.stage == Precondition && p.test(vt) >= violated })
}
