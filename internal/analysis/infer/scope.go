package infer

// maxConditions bounds the conditions of a point, each of which costs two scopes.
const maxConditions = 24

// A scope is what is known of a point's samples: of all, or of those in which a condition
// has one value. Its size does not depend on their number.
type scope struct {
	*point
	condition *term
	value     bool
	samples   int
	summaries []summary // by term
	// alive has the hypotheses that no sample has broken.
	alive []*support
}

// A support counts the samples that bear out a hypothesis.
type support struct {
	*hypothesis
	// telling counts those that could well have broken it.
	samples, telling int
	// tight says that two terms have met at a value other than 0.
	tight bool
	line
}

// open prepares a point for its samples, once they have been surveyed.
func (p *point) open() {
	p.labelLeaves()
	p.makeTerms()
	p.suppose()
	p.addScope(nil, false)
	// Outcomes come first: they stand nearest for the return statement that was taken.
	for i := len(p.terms) - 1; i >= 0 && len(p.scopes) < 2*maxConditions; i-- {
		if t := p.terms[i]; t.splits && (t.source != After || p.transition == anyTime) {
			p.addScope(t, true)
			p.addScope(t, false)
		}
	}
}

func (p *point) addScope(condition *term, value bool) {
	s := &scope{point: p, condition: condition, value: value, summaries: make([]summary, len(p.terms))}
	for _, h := range p.hypotheses {
		if condition == nil || h.conditional() {
			s.alive = append(s.alive, &support{hypothesis: h})
		}
	}
	p.scopes = append(p.scopes, s)
}

// conditional reports whether a hypothesis is worth trying under a condition. With so few
// samples, any two variables might agree.
func (h *hypothesis) conditional() bool {
	t := h.subject
	switch {
	case !h.form.defines() || !t.fresh():
		return false
	case t.kind == boolean:
		return h.form == unchanged
	case t.source != After || h.form < equality:
		return true
	}
	return h.other == t.twin || h.other.source == Arg || h.other.source == SetupArg
}

// learn takes in a sample.
func (p *point) learn(f *frame) {
	for _, l := range p.leaves {
		if (l.Source == Arg || l.Source == Result) && l.read(f).kind == absent {
			l.Sometimes = true
		}
	}
	for _, s := range p.scopes {
		if s.condition != nil && !s.condition.is(s.value, f) {
			continue
		}
		s.samples++
		for i, t := range p.terms {
			s.summaries[i].see(t.eval(f))
		}
		survivors := s.alive[:0]
		for _, h := range s.alive {
			if h.survives(f) {
				survivors = append(survivors, h)
			}
		}
		s.alive = survivors
	}
}

func (s *support) survives(f *frame) bool {
	if s.form == linear {
		if x, y := s.other.eval(f), s.subject.eval(f); x.present() && y.present() {
			s.see(x.f, y.f)
		}
		s.samples = s.line.samples
		return !s.dead
	}
	v := s.test(f)
	if v != silent {
		s.samples++
	}
	if v > trivial {
		s.telling++
	}
	if v == grazed && !s.tight {
		s.tight = s.subject.eval(f).f != 0 && s.other.eval(f).f != 0
	}
	return v < broken
}
