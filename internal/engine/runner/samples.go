package runner

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// One check may see several bugs, so a finding keeps samples of its tests. A bug needs certain
// transitions, and a test that fails without one of those shows another bug. So the samples worth
// shrinking are those with a minimal set of transitions. They are chosen in a way that does not
// depend on the order in which tests are added.

// maxSamples is how many sets of transitions a finding keeps: the smallest.
const maxSamples = 128

// A Sample is the shortest of the failing tests that have one set of transitions and one suspect.
type Sample struct {
	// Transitions has a bit for each transition of the test. Suspect has that of the step before
	// the failing action, if an action failed.
	Transitions uint64 `json:"transitions,string"`
	Suspect     uint8  `json:"suspect,omitzero"`
	Test        int64  `json:"test"`
	Steps       int    `json:"steps"`
	// Trace is nil if another sample has the same suspect and only some of the transitions.
	Trace *trace.Trace `json:"trace,omitempty"`
}

func compareSets(a, b Sample) int {
	return cmp.Or(bits.OnesCount64(a.Transitions)-bits.OnesCount64(b.Transitions), cmp.Compare(a.Transitions, b.Transitions), cmp.Compare(a.Suspect, b.Suspect))
}

func (s *Sample) covers(other *Sample) bool {
	return s.Suspect == other.Suspect && s.Transitions&^other.Transitions == 0
}

// sample offers a failed test to its finding's samples.
func (t *Tally) sample(e *walk.TestResult, number int64) {
	s := Sample{Test: number, Steps: e.Steps}
	var last uint8
	for i := range e.Tape.Steps {
		if step := &e.Tape.Steps[i]; step.Edge != nil && !step.Abandoned() {
			s.Suspect, last = last, step.Edge.Bit
			s.Transitions |= 1 << last
		}
	}
	if e.Failure.During != tb.InAction {
		s.Suspect = 0
	}
	f := t.Finding(e.Failure.Identity)
	f.Samples = withSample(f.Samples, s, e.Tape.Trace)
}

// withSample returns the samples with one more, if that is worth keeping. It does not change the
// slice that it is given, which copies of a finding share.
func withSample(samples []Sample, s Sample, traceOf func() *trace.Trace) []Sample {
	i, known := slices.BinarySearchFunc(samples, s, compareSets)
	if i == maxSamples || known && cmp.Or(s.Steps-samples[i].Steps, cmp.Compare(s.Test, samples[i].Test)) >= 0 {
		return samples
	}
	s.Trace = nil
	if !slices.ContainsFunc(samples[:i], func(smaller Sample) bool { return smaller.covers(&s) }) {
		s.Trace = traceOf()
	}
	larger := samples[i:]
	if known {
		larger = larger[1:]
	}
	samples = slices.Concat(samples[:i], []Sample{s}, larger[:min(len(larger), maxSamples-i-1)])
	for k := i + 1; k < len(samples); k++ {
		if s.covers(&samples[k]) {
			samples[k].Trace = nil
		}
	}
	return samples
}

// SampleFindings returns a finding for each of the samples that are worth shrinking.
func (f *Finding) SampleFindings() (found []*Finding) {
	for _, s := range f.Samples {
		if s.Trace != nil {
			found = append(found, &Finding{Failure: f.Failure, Trace: s.Trace, Test: s.Test, Found: s.Steps, IsSample: true})
		}
	}
	return found
}
