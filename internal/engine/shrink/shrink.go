// Package shrink makes a failing trace short and its values simple.
//
// It knows a test only through a replay function. A replay skips the steps that
// cannot be made and returns what really happened, so a candidate need only be
// roughly right, and every trace that is kept has been seen to fail.
package shrink

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// Passes whose cost grows faster than the trace wait until it is this short.
const (
	short  = 16
	medium = 128
)

// A Subject is what shrinking needs to know of a failure.
type Subject struct {
	// Replay runs a candidate. If that fails in the same way, it returns the test
	// as it went, up to the failure; otherwise nil.
	Replay func(*trace.Trace) *trace.Trace
	// Spent reports that no more replays are to be had.
	Spent  func() bool
	Models []*graph.Model
}

// Shrink returns the smallest failing trace that it finds. The result depends on
// nothing but the answers of the subject.
func Shrink(failing *trace.Trace, subject Subject) *trace.Trace {
	s := &shrinker{Subject: subject, tried: map[uint64]bool{fingerprint(failing): true}, examples: examplesOf(failing)}
	s.adopt(failing)
	s.try(failing.Completed())
	// Cheap passes come first, and any progress makes them worth another go.
	passes := []func(){
		s.dropGroups, s.dropSpans, s.dropCycles, s.takeShortcuts, s.simplifyAll,
		s.mergeAmounts, s.dropPairs, s.lowerChoices, s.lowerAndDrop, s.mergeKeys, s.shiftAmounts,
		s.takeDetours, s.substitute, s.substituteBare, s.perturb,
	}
	for i := 0; i < len(passes) && !s.Spent(); i++ {
		before := s.best
		passes[i]()
		if s.best != before {
			i = -1
		}
	}
	return s.best
}

type shrinker struct {
	Subject
	best     *trace.Trace
	handles  *handles // of best; made when first needed
	tried    map[uint64]bool
	examples []*trace.Step
}

func (s *shrinker) adopt(t *trace.Trace) { s.best, s.handles = t, nil }

// replay is Replay for a candidate that is new, while the budget lasts.
func (s *shrinker) replay(candidate *trace.Trace) *trace.Trace {
	if s.Spent() {
		return nil
	}
	key := fingerprint(candidate)
	if s.tried[key] {
		return nil
	}
	s.tried[key] = true
	return s.Replay(candidate)
}

// try replays a candidate, and keeps the result if that is smaller. Since only smaller
// traces are kept, shrinking ends.
func (s *shrinker) try(candidate *trace.Trace) bool {
	actual := s.replay(candidate)
	if actual == nil || compare(actual, s.best) >= 0 {
		return false
	}
	s.tried[fingerprint(actual)] = true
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

// A site is the place of a choice in a trace.
type site struct{ step, choice int }

func (at site) in(t *trace.Trace) *trace.Choice { return &t.Steps[at.step].Choices[at.choice] }

// sites returns the places of the choices that match.
func sites(t *trace.Trace, match func(step int, c *trace.Choice) bool) []site {
	var found []site
	for i, step := range t.Steps {
		for k := range step.Choices {
			if match(i, &step.Choices[k]) {
				found = append(found, site{i, k})
			}
		}
	}
	return found
}

func anyChoice(int, *trace.Choice) bool { return true }

// compare orders traces by steps, then by number of choices, then by the choices.
func compare(a, b *trace.Trace) int {
	if a.Len() != b.Len() {
		return a.Len() - b.Len()
	}
	x, y := sites(a, anyChoice), sites(b, anyChoice)
	return cmp.Or(len(x)-len(y), slices.CompareFunc(x, y, func(p, q site) int {
		c, d := p.in(a), q.in(b)
		return cmp.Or(cmp.Compare(complexity(c), complexity(d)), cmp.Compare(spelling(c), spelling(d)))
	}))
}

// complexity is lower for a value that is nearer to zero, whole, or shorter.
func complexity(c *trace.Choice) uint64 {
	switch c.Kind {
	case trace.Int:
		if int64(c.Num) < 0 {
			return ^c.Num<<1 | 1
		}
		return max(c.Num<<1, 1) - 1
	case trace.Float:
		v, _, _ := c.Float()
		if v == math.Trunc(v) {
			return math.Float64bits(math.Abs(v))
		}
		return 1<<63 | uint64(len(c.Literal()))
	case trace.Bytes:
		return uint64(len(c.Text))
	case trace.String:
		return uint64(utf8.RuneCountInString(c.Text))
	}
	return c.Num
}

// spelling breaks ties of complexity.
func spelling(c *trace.Choice) string {
	switch c.Kind {
	case trace.Int:
		if int64(c.Num) < 0 {
			return "-"
		}
	case trace.Float: // by magnitude, then by sign
		return fmt.Sprintf("%016x", bits.RotateLeft64(c.Num, 1))
	case trace.Bytes:
		return c.Text
	case trace.String:
		return strings.Map(func(r rune) rune { return rune(strings.IndexRune(c.Alphabet, r)) }, c.Text)
	}
	return ""
}

// fingerprint hashes what a replay looks at.
func fingerprint(t *trace.Trace) uint64 {
	var h uint64
	for _, s := range t.Steps {
		h = value.Mix(value.Mix(h, value.HashString(s.Transition)), value.HashString(s.By.Model)+uint64(s.By.Number))
		if s.Bold {
			h = ^h
		}
		for i := range s.Choices {
			switch c := &s.Choices[i]; {
			case c.Kind == trace.Pooled && c.Origin != trace.ByPosition:
				h = value.Mix(h, uint64(c.Origin.Step)<<32|uint64(c.Origin.Nth))
			case c.IsText():
				h = value.Mix(h, maphash.String(textSeed, c.Text))
			case c.FromTop:
				h = value.Mix(h, ^(c.Hi - c.Num))
			default:
				h = value.Mix(h, c.Num)
			}
		}
	}
	return h
}

// textSeed differs between processes, which changes fingerprints but not which
// of them are equal.
var textSeed = maphash.MakeSeed()
