package infer

// A property is a finding as it is stated and watched.
type property struct {
	finding
	point *point
	stage Stage
	// text is how it is shown.
	text string
	*evidence
}

// A propertyKey is the same for a claim that is found again from more tests.
type propertyKey struct {
	place
	text string
}

func keyOf(p *point, c claim) propertyKey { return propertyKey{p.place, c.spell(never)} }

// Evidence is how a property has fared in generated tests. A small suite makes many
// properties true by accident: it pushes 1, 2, 3, so the stack is sorted and no element is
// above 3. Generated tests break those at once, in ways that tell them from the rest.
type evidence struct {
	// tried says that a batch of tests has been judged. Until then no violation counts.
	tried, outgrown bool
	// carrier marks a property of values that only ever come from arguments.
	carrier bool

	by             map[place]*record // the transition that was sampled
	breaks, echoes int
	// foreign has the first values of the subject that were not among the test's arguments.
	foreign []scalar

	seen int64 // the last test that it was checked in, plus 1
	last verdict
	over bool // it has been broken in that test
}

// A record counts a transition's samples, up to the first in each test that broke the property.
type record struct {
	checked, broke int
	// reached counts the samples that came to the bound, and stayed those that were at it.
	reached, stayed int
}

const (
	// rare is the share of a transition's samples up to which breaking a guess is suspicious.
	rare = 0.2
	// A bound is a wall if steps have stayed at it this many times as often as they crossed it.
	firmness = 16
	// A carrier has no more foreign values than a sentinel, and one that leaks.
	mostForeign = 2
	// Nearly all of its violations are echoes.
	echoesPerBreak = 4
)

// note counts a verdict.
func (p *property) note(test int64, f *frame, v verdict) {
	e := p.evidence
	if e.seen != test+1 {
		e.seen, e.last, e.over = test+1, silent, false
	}
	if !e.tried {
		p.noteForeign(f)
	}
	switch v {
	case broken:
		e.breaks++
	case echoed:
		e.echoes++
	}
	previous := e.last
	e.last = v
	if e.over || v == silent {
		return
	}
	e.over = v >= broken
	if e.by[f.step] == nil {
		e.by[f.step] = &record{}
	}
	e.by[f.step].count(v, previous, p.stage)
}

// noteForeign keeps the subject's value, if the property is about it alone and no argument explains it.
func (p *property) noteForeign(f *frame) {
	if p.other != nil || p.subject.kind == list || len(p.foreign) > mostForeign {
		return
	}
	if d := p.subject.eval(f); d.present() && !has(f.inputs, d.scalar) && !has(p.foreign, d.scalar) {
		p.foreign = append(p.foreign, d.scalar)
	}
}

// count adds a verdict, which came after another in its test.
func (r *record) count(v, previous verdict, stage Stage) {
	r.checked++
	switch {
	case v >= broken:
		r.broke++
	case v != grazed:
	case stage != Invariant: // a result at its bound has both come there and stopped there
		r.reached = 1
		r.stayed++
	case previous == grazed:
		r.stayed++
	default:
		r.reached++
	}
}

// walled reports whether some transition takes steps to the property's bound, and stops there.
func (e *evidence) walled() bool {
	for _, r := range e.by {
		if r.reached > 0 && r.stayed >= firmness*(r.broke+1) {
			return true
		}
	}
	return false
}

// hazard returns the greatest share of a transition's samples that broke the property.
func (e *evidence) hazard() float64 {
	const caution = 5 // keeps a few samples from making a large share
	most := 0.0
	for _, r := range e.by {
		most = max(most, float64(r.broke)/float64(r.checked+caution))
	}
	return most
}

// judge decides, between batches, whether violations of the property are worth a look.
func (p *property) judge() {
	e := p.evidence
	if !e.tried {
		provenArrangement := p.subject.kind == list && p.nature == law
		e.carrier = len(e.foreign) <= mostForeign && e.echoes > echoesPerBreak*e.breaks && !provenArrangement
		e.tried = true
	}
	switch {
	case e.breaks+e.echoes == 0:
	case e.carrier:
		e.outgrown = true
	case p.nature == guess:
		e.outgrown = e.hazard() > rare
	case p.nature == span:
		e.outgrown = !e.walled()
	}
}
