package infer

// maxConditions limits the splitting conditions of a point. Each needs two sample sets.
const maxConditions = 24

// A sampleSet summarises a point's samples: either all of them, or those in which a condition has
// one value (Daikon's conditional program point). Its size does not grow with their number.
type sampleSet struct {
	*point
	condition *term
	value     bool
	samples   int
	summaries []summary // by term
	// unfalsified has the hypotheses that no sample has violated.
	unfalsified []*support
}

// A support counts the samples that agree with a hypothesis.
type support struct {
	*hypothesis
	// nontrivial counts the samples that could well have violated it.
	samples, nontrivial int
	// reachedNonZeroBound says that a sample was at the bound of an order, and neither term was 0.
	reachedNonZeroBound bool
	line
}

// prepare makes a point's terms, hypotheses and sample sets. It is called between the two passes.
func (p *point) prepare() {
	p.labelLeaves()
	p.makeTerms()
	p.proposeHypotheses()
	p.addSampleSet(nil, false)
	// Conditions on outputs come first, since they best show which return statement was taken.
	for i := len(p.terms) - 1; i >= 0 && len(p.sampleSets) < 2*maxConditions; i-- {
		if t := p.terms[i]; t.splitter && (t.source != After || p.transition == betweenSteps) {
			p.addSampleSet(t, true)
			p.addSampleSet(t, false)
		}
	}
}

func (p *point) addSampleSet(condition *term, value bool) {
	s := &sampleSet{point: p, condition: condition, value: value, summaries: make([]summary, len(p.terms))}
	for _, h := range p.hypotheses {
		if condition == nil || h.conditional() {
			s.unfalsified = append(s.unfalsified, &support{hypothesis: h})
		}
	}
	p.sampleSets = append(p.sampleSets, s)
}

// conditional reports whether a hypothesis is worth trying under a condition. A condition leaves
// few samples, in which two unrelated variables can easily agree.
func (h *hypothesis) conditional() bool {
	t := h.subject
	switch {
	case !h.form.defines() || !t.isOutput():
		return false
	case t.kind == boolean:
		return h.form == unchanged
	case t.source != After || h.form < equality:
		return true
	}
	return h.other == t.old || h.other.source == Arg || h.other.source == SetupArg
}

// addSample updates the summaries, and drops the hypotheses that the sample falsifies.
func (p *point) addSample(vt *valueTuple) {
	for _, l := range p.leaves {
		if (l.Source == Arg || l.Source == Result) && l.read(vt).kind == absent {
			l.Sometimes = true
		}
	}
	for _, s := range p.sampleSets {
		if s.condition != nil && !s.condition.is(s.value, vt) {
			continue
		}
		s.samples++
		for i, t := range p.terms {
			s.summaries[i].add(t.eval(vt))
		}
		survivors := s.unfalsified[:0]
		for _, h := range s.unfalsified {
			if h.addSample(vt) {
				survivors = append(survivors, h)
			}
		}
		s.unfalsified = survivors
	}
}

// addSample checks the hypothesis against a sample, and reports whether it still holds.
func (s *support) addSample(vt *valueTuple) bool {
	if s.form == linear {
		if x, y := s.other.eval(vt), s.subject.eval(vt); x.present() && y.present() {
			s.add(x.f, y.f)
		}
		s.samples = s.line.samples
		return !s.falsified
	}
	v := s.test(vt)
	if v != inapplicable {
		s.samples++
	}
	if v > heldTrivially {
		s.nontrivial++
	}
	if v == heldAtBound && !s.reachedNonZeroBound {
		s.reachedNonZeroBound = s.subject.eval(vt).f != 0 && s.other.eval(vt).f != 0
	}
	return v < violated
}
