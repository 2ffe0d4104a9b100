package infer

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// Knowledge is what has been inferred from a suite, and how generated tests have borne it out.
type knowledge struct {
	root   string
	points points
	traits traits
	// evidence lasts over the rounds.
	evidence map[propertyKey]*evidence
	// original has the evidence of the properties that were concluded first, and outgrown those
	// of them that were given up. The rest only stood in for those.
	original []*evidence
	outgrown []*property
}

// survey is the visitor of the first pass over a suite, and learn that of the second.
func (k *knowledge) survey(at place, m *graph.Model, variables []*graph.Variable, f *frame) {
	if k.points[at] == nil {
		k.points[at] = &point{place: at, graph: m, traits: k.traits}
	}
	if at.transition != anyTime {
		k.traits.survey(f, variables)
	}
	k.points[at].survey(f, variables)
}

func (k *knowledge) learn(at place, _ *graph.Model, _ []*graph.Variable, f *frame) {
	if p := k.points[at]; p != nil { // a flaky SUT may go elsewhere the second time
		p.learn(f)
	}
}

// conclude gives each point its properties.
func (k *knowledge) conclude() {
	outgrown := func(p *point, c claim) bool {
		e := k.evidence[keyOf(p, c)]
		return e != nil && e.outgrown
	}
	general := map[string]*generality{k.root: newGenerality()} // by model
	for _, p := range k.points.sorted(k.root) {
		if general[p.model] == nil {
			general[p.model] = newGenerality()
		}
		known := general[p.model]
		if p.model != k.root && p.transition != anyTime && !p.hidesVariable() {
			known = known.with(general[k.root])
		}
		c := p.conclude(known, outgrown)
		p.properties = nil
		for _, f := range c.found {
			p.properties = append(p.properties, k.propertyOf(c, f))
		}
	}
}

func (k *knowledge) propertyOf(c *conclusion, f finding) *property {
	key := keyOf(c.point, f.claim)
	if k.evidence[key] == nil {
		k.evidence[key] = &evidence{by: map[place]*record{}}
	}
	p := &property{finding: f, point: c.point, evidence: k.evidence[key]}
	switch {
	case c.transition == anyTime:
		p.stage, p.text = Invariant, f.state(always)
	case !f.subject.fresh():
		p.stage, p.text = Precondition, f.state(always)
	case f.other != nil && f.other == f.subject.twin: // without "old", the two sides would be the same
		kept := f.other.leaves(nil)
		p.stage, p.text = Postcondition, f.state(func(l *leaf) bool { return !slices.Contains(kept, l) && c.unchanged(l) })
	default:
		p.stage, p.text = Postcondition, f.state(c.unchanged)
	}
	return p
}

// judge gives up the properties that generated tests have shown to be accidents.
func (k *knowledge) judge() {
	changed := false
	for _, pt := range k.points.sorted(k.root) {
		for _, p := range pt.properties {
			if p.stage == Precondition {
				continue
			}
			p.judge()
			changed = changed || p.outgrown
			if p.outgrown && slices.Contains(k.original, p.evidence) {
				k.outgrown = append(k.outgrown, p)
			}
		}
	}
	if changed {
		k.conclude()
	}
}

// admits reports whether a step, as far as it has come, is within its preconditions.
func (k *knowledge) admits(at place, f *frame) bool {
	p := k.points[at]
	return p == nil || !slices.ContainsFunc(p.properties, func(p *property) bool { return p.stage == Precondition && p.test(f) >= broken })
}
