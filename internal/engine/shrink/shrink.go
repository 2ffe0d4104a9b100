// Package shrink makes a failing trace short and its values simple.
//
// It knows a test only through a replay function. A replay skips the steps that cannot be made,
// gives a draw that has no value the simplest one, and returns what really happened. So a candidate
// need only be roughly right, and every trace that is kept has been seen to fail.
package shrink

import (
	"cmp"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A pass whose cost grows faster than the trace waits until the trace has at most this many steps.
const (
	short  = 16
	medium = 128
)

// A Subject is what shrinking needs to know of a failure.
type Subject struct {
	// Replay runs a candidate. It returns the test as it went, if that is known, and whether
	// it failed in the same way.
	Replay func(*trace.Trace) (actual *trace.Trace, failed bool)
	// Spent reports that the budget of replays is used up.
	Spent  func() bool
	Models []*graph.Model
	// Rejected, if not nil, points to the fingerprints of candidates that are not to be tried. Shrink
	// leaves there those that it has tried in vain for the trace that it returns.
	Rejected *[]uint64
	// NoNewTransitions rules out the candidates that have a transition which the best trace lacks.
	NoNewTransitions bool
	Prefetch         Prefetch // may be nil
	// Hasty leaves out the last resorts, for a subject that is going to be shrunk again.
	Hasty bool
}

// passes lists the ways to make candidates, the cheap and the large cuts first. Each must earn its
// place: "go run ./shrinking/ablate" in benchmarks/ measures the shrinker without each line.
var passes = []func(*shrinker){
	(*shrinker).dropGroups,
	(*shrinker).dropSpans,
	(*shrinker).dropDepartures,
	(*shrinker).dropOverlaps,
	(*shrinker).dropFaults,
	(*shrinker).dropClients,
	(*shrinker).takeShortcuts,
	(*shrinker).replaceByParts,
	(*shrinker).deleteElements,
	(*shrinker).simplifyAll,
	(*shrinker).renumber,
	(*shrinker).joinLists,
	(*shrinker).mergeAmounts,
	(*shrinker).dropPairs,
	(*shrinker).dropAroundOverlap,
	(*shrinker).lowerChoices,
	(*shrinker).sortSiblings,
	(*shrinker).lowerPairs,
	(*shrinker).deleteAndReindex,
	(*shrinker).lowerAndDrop,
	(*shrinker).mergeKeys,
	(*shrinker).shiftAmounts,
	(*shrinker).takeDetours,
	(*shrinker).substitute,
	(*shrinker).substituteChoiceless,
	(*shrinker).perturb,
}

// lastResorts is how many passes at the end of the list make many candidates, of which few succeed.
const lastResorts = 4

// Shrink returns the smallest failing trace that it finds. The result depends on
// nothing but the answers of the subject.
func Shrink(failing *trace.Trace, subject Subject) *trace.Trace {
	s := newShrinker(failing, subject)
	if s.Prefetch != nil {
		s.forecast = &forecast{rerun: func(s Subject) { Shrink(failing, s) }, rejected: slices.Clone(*s.Rejected), began: time.Now()}
	}
	for _, key := range *s.Rejected {
		s.tried[key] = true
	}
	s.learnExamples(failing, maxExamples)
	s.adopt(failing)
	s.try(failing.Completed())
	// The passes take turns until none of them makes progress. Once the trace has become shorter,
	// the first passes are likely to succeed again, and they are the cheapest.
	passes := passes
	if s.Hasty {
		passes = passes[:len(passes)-lastResorts]
	}
	for i, idle := 0, 0; idle < len(passes) && !s.Spent(); {
		before := s.best
		passes[i](s)
		i, idle = (i+1)%len(passes), idle+1
		if s.best != before {
			idle = 0
		}
		if s.best.Len() < before.Len() || s.best.CountChoices() < before.CountChoices() {
			i = 0
		}
	}
	return s.best
}

type shrinker struct {
	Subject
	best     *trace.Trace
	handles  *handles // of best; made when first needed
	tried    map[uint64]bool
	forecast *forecast // nil without a Prefetch
	// examples are steps that have been seen, and exampleCounts how many there are of each transition.
	examples      []*trace.Step
	exampleCounts map[kind]int
	// These keep passes from spending replays on what has not worked; see mustDiffer and dropSpans.
	failedCollisions map[string]int
	spansTriedAt     int
}

func newShrinker(failing *trace.Trace, subject Subject) *shrinker {
	subject.Rejected = cmp.Or(subject.Rejected, new([]uint64))
	return &shrinker{Subject: subject, tried: map[uint64]bool{fingerprint(failing): true}, exampleCounts: map[kind]int{}, failedCollisions: map[string]int{}}
}

func (s *shrinker) adopt(t *trace.Trace) { s.best, s.handles = t, nil }

// replay runs a candidate that is new, while the budget lasts. It returns the test as it went if
// that failed in the same way, and otherwise nil.
func (s *shrinker) replay(candidate *trace.Trace) *trace.Trace {
	if s.Spent() {
		return nil
	}
	key := fingerprint(candidate)
	if s.tried[key] || s.NoNewTransitions && s.hasNewTransition(candidate) {
		return nil
	}
	s.tried[key] = true
	if s.forecast != nil {
		s.forecast.prefetch(s.Subject)
	}
	began := time.Now()
	actual, failed := s.Replay(candidate)
	if !failed && actual != nil && actual.Len() > medium {
		actual = nil // nothing is learnt from it
	}
	if s.forecast != nil {
		s.forecast.record(answer{actual, failed}, time.Since(began))
	}
	if !failed && !s.Spent() { // a replay that was stopped says nothing
		*s.Rejected = append(*s.Rejected, key)
	}
	if actual != nil && actual.Len() <= medium {
		s.learnExamples(actual, 1)
	}
	if !failed {
		return nil
	}
	return actual
}

func (s *shrinker) hasNewTransition(candidate *trace.Trace) bool {
	used := map[kind]bool{}
	for _, step := range s.best.Steps {
		used[kindOf(step)] = true
	}
	return slices.ContainsFunc(candidate.Steps, func(step *trace.Step) bool { return !used[kindOf(step)] })
}

// try replays a candidate, and keeps the result if that is smaller. Since only smaller
// traces are kept, shrinking ends.
func (s *shrinker) try(candidate *trace.Trace) bool { return s.keep(s.replay(candidate)) }

// keep makes the result of a replay, which may be nil, the best trace if it is smaller.
func (s *shrinker) keep(actual *trace.Trace) bool {
	if actual == nil || compare(actual, s.best) >= 0 {
		return false
	}
	s.tried[fingerprint(actual)], *s.Rejected = true, nil
	s.adopt(actual)
	return true
}

// edited returns a copy of the best trace with some choices changed by edit.
func (s *shrinker) edited(sites []site, edit func(*trace.Choice)) *trace.Trace {
	return edited(s.best, sites, edit)
}

func edited(t *trace.Trace, sites []site, edit func(*trace.Choice)) *trace.Trace {
	c := *t
	c.Steps = slices.Clone(t.Steps)
	for _, at := range sites {
		if c.Steps[at.step] == t.Steps[at.step] {
			c.Steps[at.step] = t.Steps[at.step].Clone()
		}
		edit(at.in(&c))
	}
	return &c
}

// withChoices returns a copy of a trace in which one step has other choices: some lists of them, end to end.
func withChoices(t *trace.Trace, step int, choices ...[]trace.Choice) *trace.Trace {
	c, changed := *t, *t.Steps[step]
	changed.Choices = slices.Concat(choices...)
	c.Steps = slices.Clone(t.Steps)
	c.Steps[step] = &changed
	return &c
}

// A site is the place of a choice in a trace.
type site struct{ step, choice int }

func (at site) in(t *trace.Trace) *trace.Choice { return &t.Steps[at.step].Choices[at.choice] }

// sites returns the places of the single values that match, at any depth.
func sites(t *trace.Trace, match func(step int, c *trace.Choice) bool) []site {
	var found []site
	for i, step := range t.Steps {
		for k := range step.Choices {
			if c := &step.Choices[k]; !c.HasParts() && match(i, c) {
				found = append(found, site{i, k})
			}
		}
	}
	return found
}

func anyChoice(int, *trace.Choice) bool { return true }

// valuesWhere returns those of the outermost values among some choices whose first choice matches.
func valuesWhere(choices []trace.Choice, match func(*trace.Choice) bool) (kept []trace.Choice) {
	for _, v := range trace.Values(choices) {
		if match(&v[0]) {
			kept = append(kept, v...)
		}
	}
	return kept
}
