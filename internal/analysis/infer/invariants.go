package infer

import (
	"maps"
	"slices"
)

// An invariantSet holds a model's invariants, so that they are not repeated for each transition.
// The keys are displayed expressions without "old".
type invariantSet struct {
	claims map[string]bool
	// defined has the terms that an invariant defines. aliases has those that equal a term with a
	// better name.
	defined, aliases map[string]bool
}

func newInvariantSet() *invariantSet {
	return &invariantSet{map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

// with returns the union of a child's invariants and the root's.
func (s *invariantSet) with(root *invariantSet) *invariantSet {
	both := newInvariantSet()
	for _, part := range []*invariantSet{root, s} {
		maps.Copy(both.claims, part.claims)
		maps.Copy(both.defined, part.defined)
		maps.Copy(both.aliases, part.aliases)
	}
	return both
}

// recordInvariants adds the findings of a betweenSteps point, and what they imply, to the invariants.
func (pr *pruner) recordInvariants() {
	for _, t := range pr.terms {
		for _, f := range append(slices.Concat(pr.sampleSets[0].ranges(t)...), pr.sampleSets[0].justifiedFindings(t)...) {
			pr.invariants.claims[f.display(omitOld)] = true
		}
	}
	for _, f := range pr.found {
		if _, defined := pr.defined[f.subject]; !defined {
			continue
		}
		if f.subject.optional {
			pr.invariants.claims[f.display(omitOld)] = true
			continue
		}
		pr.invariants.defined[f.subject.display(omitOld)] = true
		switch {
		case f.form != equality || f.other == nil:
		case f.other.source == SetupArg: // a variable can be used in Go, and Setup's choice cannot
			pr.invariants.aliases[f.other.display(omitOld)] = true
		case f.subject.kind != boolean:
			pr.invariants.aliases[f.subject.display(omitOld)] = true
		}
	}
}

// aliased reports whether a term, or one that it is made of, is better known by another name.
func (pr *pruner) aliased(t *term) bool {
	return t != nil && (pr.invariants.aliases[t.display(omitOld)] || slices.ContainsFunc(t.from, pr.aliased))
}

// repeatsInvariant reports whether a definition is already one of the model's invariants. That
// happens only for a value that may be nil, since such a value is never marked as defined.
func (pr *pruner) repeatsInvariant(f finding) bool {
	return f.subject.optional && f.other == nil && pr.invariants.claims[f.display(omitOld)]
}
