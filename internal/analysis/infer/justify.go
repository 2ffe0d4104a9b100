package infer

// A finding is a justified claim, with the number of samples that support it.
type finding struct {
	claim
	samples int
	// other is the second term of an equality, an order or a linear relation.
	other *term
	form  form
	// For an implication, condition is 1 plus the index of its sample set, and unconditionalText is
	// the text of its right side.
	condition         int
	unconditionalText string
}

// minSamples is the fewest samples from which anything is concluded.
const minSamples = 2

// confidenceFor returns the confidence in a claim that has this many nontrivial samples.
func confidenceFor(nontrivial int) confidence {
	if nontrivial >= samplesForOrder {
		return wellSupported
	}
	return tentative
}

// justified turns an unfalsified hypothesis into a finding. ok is false if it could well have held
// by chance.
func (s *sampleSet) justified(h *support) (f finding, ok bool) {
	f = finding{claim: h.claim, samples: h.samples, other: h.other, form: h.form}
	f.confidence = confidenceFor(h.nontrivial)
	switch h.form {
	case unchanged:
		f.confidence = wellSupported
		ok = h.samples >= minSamples
	case collectionChange:
		ok = h.samples >= minSamples && h.nontrivial > 0
	case sum:
		ok = h.nontrivial >= minSamples && s.varied(h.other)
	case linear:
		ok = justifyLine(h, &f)
	case order:
		f.confidence = observedRange
		ok = s.justifyOrder(h)
	case sortedness, extremeFirst, uniqueness:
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
func (s *sampleSet) varied(t *term) bool { return len(s.summaries[t.index].distinct) > 1 }

func justifyLine(h *support, f *finding) bool {
	f.claim = lineClaim(h.subject, h.other, h.line)
	if h.other == h.subject.old && h.slope == 1 { // the step adds a constant
		f.form, f.confidence = sum, confidenceFor(h.samples)
		return h.samples >= minSamples && h.offset != 0
	}
	f.confidence = tentative
	identity := h.slope == 1 && h.offset == 0
	return len(h.xs) == pointsForLine && !identity
}

func (s *sampleSet) justifyOrder(h *support) bool {
	t, o := h.subject, h.other
	switch {
	case h.samples < samplesForOrder || !s.varied(t):
		return false
	case o == t.old:
		return true
	}
	// A count is compared with a number that is no count only if a sample has reached the bound.
	return s.summaries[t.index].overlaps(&s.summaries[o.index]) && (h.reachedNonZeroBound || s.isCount(t) == s.isCount(o))
}

func (s *sampleSet) justifyArrangement(h *support, f *finding) bool {
	needed := hitsForBound
	if h.form == uniqueness {
		needed = minSamples
	}
	// In a list of fixed length each position has its own meaning, so an order among them proves little.
	u := s.usageOf(h.subject)
	proven := h.nontrivial >= needed && (u == nil || u.resized)
	f.confidence = tentative
	if proven {
		f.confidence = wellSupported
	}
	switch {
	case h.samples < samplesForOrder:
		return false
	case h.form == extremeFirst:
		return s.transition == betweenSteps && proven
	}
	return s.transition == betweenSteps || proven
}

func (s *sampleSet) justifyEquality(h *support, f *finding) bool {
	fewValues := len(s.summaries[h.subject.index].distinct) <= 2
	if h.subject.role == element || h.other.role == element || fewValues {
		f.confidence = tentative
	}
	return h.nontrivial > minSamples && (s.varied(h.subject) || h.subject.kind.collection())
}

// justifyEquivalence counts the ways in which the subject's true and false values could have been
// spread over the samples: the more there are, the less likely a match by chance. A predicate that
// code commonly branches on needs fewer.
func (s *sampleSet) justifyEquivalence(h *support, f *finding) bool {
	const common, unusual, sure = 3, 20, 100
	values := &s.summaries[h.subject.index]
	if !s.varied(h.subject) || h.samples < values.samples {
		return false
	}
	ways := 1.0 // the binomial coefficient
	for i := range min(values.minHits, values.maxHits) {
		ways *= float64(values.samples-i) / float64(i+1)
	}
	q := h.other
	idiomatic := q.predicateKind == membership || q.predicateKind == atLimit && s.isCount(q.from[0])
	f.confidence = tentative
	if ways >= sure || idiomatic {
		f.confidence = wellSupported
	}
	return ways >= unusual || ways >= common && q.splitter
}
