package infer

// A finding is a claim with the number of samples that it rests on.
type finding struct {
	claim
	samples int
	// other is the term that an equality or a line explains its subject by.
	other *term
	form  form
	// For a conditional one, condition numbers its scope, and bare is its text without it.
	condition int
	bare      string
}

// least is the fewest samples from which anything is concluded.
const least = 2

// natureFor makes a law of what rests on enough telling samples.
func natureFor(telling int) nature {
	if telling >= samplesForOrder {
		return law
	}
	return guess
}

// justified returns what a surviving hypothesis comes to, unless chance explains it as well.
func (s *scope) justified(h *support) (f finding, ok bool) {
	f = finding{claim: h.claim, samples: h.samples, other: h.other, form: h.form}
	f.nature = natureFor(h.telling)
	switch h.form {
	case unchanged:
		f.nature = law
		ok = h.samples >= least
	case sequence:
		ok = h.samples >= least && h.telling > 0
	case sum:
		ok = h.telling >= least && s.varied(h.other)
	case linear:
		ok = justifyLine(h, &f)
	case order:
		f.nature = span
		ok = s.justifyOrder(h)
	case sorting, heading, uniqueness:
		ok = s.justifyArrangement(h, &f)
	default:
		if h.subject.kind == boolean {
			ok = s.justifyEquivalence(h, &f)
		} else {
			ok = s.justifyEquality(h, &f)
		}
	}
	return f, ok
}

// varied reports whether a term has had more than one value.
func (s *scope) varied(t *term) bool { return len(s.summaries[t.index].distinct) > 1 }

func justifyLine(h *support, f *finding) bool {
	f.claim = lineClaim(h.subject, h.other, h.line)
	if h.other == h.subject.twin && h.slope == 1 { // the step adds a constant
		f.form, f.nature = sum, natureFor(h.samples)
		return h.samples >= least && h.offset != 0
	}
	f.nature = guess
	identity := h.slope == 1 && h.offset == 0
	return len(h.xs) == pointsForLine && !identity
}

func (s *scope) justifyOrder(h *support) bool {
	t, o := h.subject, h.other
	switch {
	case h.samples < samplesForOrder || !s.varied(t):
		return false
	case o == t.twin:
		return true
	}
	// A count is ordered against an amount only if the two have met.
	return s.summaries[t.index].overlaps(&s.summaries[o.index]) && (h.tight || s.counts(t) == s.counts(o))
}

func (s *scope) justifyArrangement(h *support, f *finding) bool {
	needed := hitsForBound
	if h.form == uniqueness {
		needed = least
	}
	// The places of a list that keeps its length have meanings of their own.
	tr := s.traitOf(h.subject)
	proven := h.telling >= needed && (tr == nil || tr.resized)
	f.nature = guess
	if proven {
		f.nature = law
	}
	switch {
	case h.samples < samplesForOrder:
		return false
	case h.form == heading:
		return s.transition == anyTime && proven
	}
	return s.transition == anyTime || proven
}

func (s *scope) justifyEquality(h *support, f *finding) bool {
	fewValues := len(s.summaries[h.subject.index].distinct) <= 2
	if h.subject.role == element || h.other.role == element || fewValues {
		f.nature = guess
	}
	return h.telling > least && (s.varied(h.subject) || h.subject.kind.collection())
}

// justifyEquivalence weighs the number of ways in which the two answers could have fallen on
// the samples. A question that code commonly asks needs fewer than any other.
func (s *scope) justifyEquivalence(h *support, f *finding) bool {
	const common, unusual, sure = 3, 20, 100
	values := &s.summaries[h.subject.index]
	if !s.varied(h.subject) || h.samples < values.samples {
		return false
	}
	ways := 1.0 // the binomial coefficient
	for i := range min(values.leastHits, values.mostHits) {
		ways *= float64(values.samples-i) / float64(i+1)
	}
	q := h.other
	idiomatic := q.question == membership || q.question == atLimit && s.counts(q.from[0])
	f.nature = guess
	if ways >= sure || idiomatic {
		f.nature = law
	}
	return ways >= unusual || ways >= common && q.splits
}
