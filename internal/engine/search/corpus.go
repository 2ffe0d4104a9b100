package search

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// maxKept bounds the size of the tests that a batch keeps; see keptTest.size.
	maxKept = 1 << 17
	// Of a long test, only the first maxCut steps can make entries, and only maxSuffix after the last entry are kept.
	maxCut, maxSuffix = maxKept / 8, 256
)

// A corpus is all that the search has learnt from the tests of a batch: for each value of each signal,
// the test that has reached it in the fewest steps. It is plain data, so that a batch can be suspended in
// one process and resumed in another.
type corpus struct {
	Signals []*signal `json:"signals,omitempty"`
	// Kept is at least the size of the tests that the entries refer to.
	Kept int `json:"kept,omitzero"`
	// Begun counts the tests of the batch.
	Begun int `json:"begun,omitzero"`
	// Attempts counts the substitutions that have failed in a row, by the number of their site. By the hashes of
	// attemptKeys, it counts the comparisons that have led to some; one that is solved has math.MaxInt16.
	Attempts  map[uint64]int `json:"attempts,omitempty"`
	Constants []constant     `json:"constants,omitempty"`
	// IdleBoost says that the last boosted test found nothing to boost.
	IdleBoost bool `json:"idleBoost,omitzero"`

	// running stands for the running test once an entry refers to it. It gets its steps at the test's end.
	running *keptTest
	// longestCut is the number of its steps that those entries need.
	longestCut int
	// progressed says that the running test has reached something new.
	progressed bool
}

// A keptTest is a test that the corpus refers to. It is never changed, so a mutation may share its parts.
type keptTest struct {
	steps     []keptStep // the first stands for Setup
	faultSeed uint64
}

type keptStep struct {
	edge, instance int32
	// seed has decided the step's overlap and its schedule, if a scheduler has run it.
	seed    uint64
	choices []trace.Choice
}

// size counts steps and choices, and a long text for the choices that would take as much memory.
func (t *keptTest) size() int {
	const choiceBytes = 64
	size := len(t.steps)
	for _, s := range t.steps {
		for i := range s.choices {
			size += 1 + len(s.choices[i].Text)/choiceBytes
		}
	}
	return size
}

// keep stores the first steps of the test that has just ended, if an entry refers to it. plan is nil
// unless a scheduler has run it.
func (c *corpus) keep(tape *walk.Tape, length int, faultSeed uint64, plan *schedule.Plan) {
	t := c.running
	if t == nil {
		return
	}
	length = min(length, c.longestCut+maxSuffix)
	c.running, t.steps, t.faultSeed = nil, make([]keptStep, length), faultSeed
	choices := slices.Clone(tape.Choices[:int(tape.Steps[length-1].Choices)+len(tape.ChoicesOf(length-1))])
	for i, taped := range tape.Steps[:length] {
		n := len(tape.ChoicesOf(i))
		t.steps[i] = keptStep{edge: taped.EdgeID, instance: taped.Instance, choices: choices[:n:n]}
		choices = choices[n:]
		if plan != nil {
			t.steps[i].seed = plan.SeedOf(i)
		}
	}
	c.Kept += t.size()
	for _, s := range c.Signals {
		c.Kept += s.findShortcuts(t)
	}
	if c.Kept > maxKept {
		c.evict()
	}
}

// evict makes room for further tests. It takes them from the signal that holds the most, and there from
// the oldest entries. Those still know their values, so reaching one again is no progress.
func (c *corpus) evict() {
	for {
		var largest *signal
		most, all := 0, map[*keptTest]int{}
		c.Kept = 0
		for _, s := range c.Signals {
			held, own := 0, map[*keptTest]bool{}
			for i := range s.Entries {
				e := &s.Entries[i]
				if e.test == nil {
					continue
				}
				if all[e.test] == 0 {
					all[e.test] = e.test.size()
					c.Kept += all[e.test]
				}
				c.Kept += len(e.Shortcut)
				if !own[e.test] {
					own[e.test] = true
					held += all[e.test]
				}
			}
			if held > most {
				largest, most = s, held
			}
		}
		if c.Kept <= maxKept*3/4 {
			return
		}
		largest.dropOlderTests()
	}
}

// dropOlderTests drops half of the tests that the entries have, and those of the extremes last.
func (s *signal) dropOlderTests() {
	var held []int32
	for i := range int32(len(s.Entries)) {
		if s.Entries[i].test != nil && i != s.Least && i != s.Greatest {
			held = append(held, i)
		}
	}
	held = held[:(len(held)+1)/2]
	if len(held) == 0 {
		held = []int32{s.Least, s.Greatest}
	}
	for _, i := range held {
		e := &s.Entries[i]
		e.test, e.Shortcut, e.Substitution, e.IsOpen = nil, nil, nil, false
	}
	s.Open = slices.DeleteFunc(s.Open, func(i int32) bool { return s.Entries[i].test == nil })
}
