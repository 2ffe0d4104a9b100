package search

import (
	"math"
	"slices"

	"github.com/gombat/gombat/internal/engine/probe"
)

const (
	// A variable or a target is unbounded once it has more values than fewValues, and one for every
	// readingsPerValue times that it was read. A checksum or a clock soon has; a place in a maze does not.
	fewValues, readingsPerValue = 512, 16
	// maxValues is the most that any signal tells apart.
	maxValues = 1 << 15
)

// A signal is something whose new values show progress. Each has entries of its own, so that a signal
// with many values does not crowd out one with few.
type signal struct {
	signalName
	Entries []entry `json:"entries"`
	// Open lists the entries that have next steps left to try, the newest last.
	Open []int32 `json:"open,omitempty"`
	// Least and Greatest are the entries with the extreme sizes.
	Least    int32 `json:"least,omitzero"`
	Greatest int32 `json:"greatest,omitzero"`
	// Unbounded says that there were too many values. Only the two extremes are kept then.
	Unbounded bool  `json:"unbounded,omitzero"`
	Readings  int64 `json:"readings,omitzero"`
	// Failures counts the restarts from its entries since one of them last made progress.
	Failures int `json:"failures,omitzero"`

	// Winner is the position in stepMutations, from 1, of the mutation that has last made progress. It is 0 for a probe.
	Winner int `json:"winner,omitzero"`

	byValue map[uint64]int32
	recent  [256]int32 // a cache of byValue, by a hash of the value
	path    []reading  // the root instance's readings in the running test
	pointed []int32    // the entries that have come to refer to the running test
}

// A signalName tells the signals of a batch apart.
type signalName struct {
	Kind signalKind `json:"kind"`
	// Name is that of the model or the target, and Index that of a variable.
	Name  string `json:"-"`
	Index int    `json:"index,omitzero"`
}

type signalKind uint8

const (
	guardResults signalKind = iota // that the batch has not had
	modelStates
	variableValues
	jointValues // of an instance's state and variables together
	targetScores
	// The rest are for an instrumented build.
	branchCounts
	comparedValues // see learnComparedValue
	equalOperands
	constantOperands
	otherOperands
	signalKinds
)

// An entry is a value of a signal, and the place at which a test has reached it.
type entry struct {
	Value uint64  `json:"v,omitzero"`
	Size  float64 `json:"s,omitzero"`
	place
	// Shortcut, if not nil, lists the steps of the test that may be enough to reach the value.
	Shortcut []int32 `json:"shortcut,omitempty"`
	// Substitution is what an entry for an operand is to try.
	Substitution *substitution `json:"substitution,omitempty"`
	IsOpen       bool          `json:"open,omitzero"`
	// Edge and Choice count through the steps that can follow. Salt is the random place at which
	// both counts begin; it is 0 until one has been tried.
	Edge   uint32 `json:"e,omitzero"`
	Choice uint32 `json:"c,omitzero"`
	Salt   uint32 `json:"salt,omitzero"`

	test *keptTest // nil once it has been evicted
}

// A place is a moment in a test.
type place struct {
	// Cut is the number of steps before it, Setup included.
	Cut int32 `json:"cut"`
	// Instance is the one that is to move next.
	Instance int32 `json:"i,omitzero"`
}

// A reading is the value that a signal had after some steps.
type reading struct {
	value uint64
	cut   int32
}

func (s *signal) isOfOperands() bool { return s.Kind >= constantOperands }

// signal returns the signal with a name, which it adds if need be.
func (c *corpus) signal(name signalName) *signal {
	if i := slices.IndexFunc(c.Signals, func(s *signal) bool { return s.signalName == name }); i >= 0 {
		return c.Signals[i]
	}
	s := &signal{signalName: name, Failures: patience * 3}
	if name.Kind == targetScores || s.isOfOperands() {
		s.Failures = 0
	}
	c.Signals = append(c.Signals, s)
	return s
}

// note is how every signal reports to the corpus: the running test has given it a value at some place.
// The size orders the values, and is 0 if they have no order.
func (c *corpus) note(s *signal, value uint64, size float64, at place) {
	if !s.isFamiliar(value, at) {
		c.noteInFull(s, value, size, at)
	}
}

// isFamiliar is the part of note that is enough for most readings. It counts the reading, and reports
// whether the value is known to have been reached sooner. It reads a cache, which a resumed batch lacks, so
// nothing but time may depend on a false result.
func (s *signal) isFamiliar(value uint64, at place) bool {
	s.Readings++
	i := int(s.recent[value*0x9e3779b97f4a7c15>>56])
	return i < len(s.Entries) && s.Entries[i].Value == value && s.Entries[i].Cut < at.Cut
}

func (c *corpus) noteInFull(s *signal, value uint64, size float64, at place) {
	if at.Cut > maxCut {
		return
	}
	if math.IsNaN(size) {
		size = 0
	}
	found := entry{Value: value, Size: min(max(size, -math.MaxFloat64), math.MaxFloat64)}
	if s.Unbounded {
		c.noteExtreme(s, found, at)
		return
	}
	i, known := s.byValue[value]
	if known {
		s.recent[value*0x9e3779b97f4a7c15>>56] = i
		c.improve(s, i, at)
		return
	}
	if s.Kind > targetScores && len(s.Entries) >= maxValues {
		return
	}
	if s.Kind <= targetScores && int64(len(s.Entries)) >= min(fewValues+s.Readings/readingsPerValue, maxValues) {
		s.keepOnlyExtremes()
		c.noteExtreme(s, found, at)
		return
	}
	if s.byValue == nil {
		s.byValue = map[uint64]int32{}
	}
	i = int32(len(s.Entries))
	s.Entries, s.byValue[value] = append(s.Entries, found), i
	if found.Size > s.Entries[s.Greatest].Size {
		s.Greatest = i
	} else if found.Size < s.Entries[s.Least].Size {
		s.Least = i
	}
	// Only a higher score is progress for a target. Its other scores are ways out of a local maximum.
	c.progressed = c.progressed || s.Kind != targetScores && !s.isOfOperands() || s.Kind == targetScores && s.Greatest == i
	c.point(s, i, at)
}

func (s *signal) keepOnlyExtremes() {
	s.Entries = []entry{s.Entries[s.Least], s.Entries[s.Greatest]}
	s.Unbounded, s.Least, s.Greatest, s.Open, s.byValue, s.pointed = true, 0, 1, nil, nil, nil
	s.Entries[0].IsOpen, s.Entries[1].IsOpen = false, false
	clear(s.recent[:])
}

func (c *corpus) noteExtreme(s *signal, found entry, at place) {
	i := s.Greatest
	if found.Size < s.Entries[i].Size {
		i = s.Least
		if found.Size > s.Entries[i].Size || s.Kind == targetScores {
			return
		}
	}
	if found.Size == s.Entries[i].Size {
		c.improve(s, i, at)
		return
	}
	found.IsOpen = s.Entries[i].IsOpen
	s.Entries[i] = found
	c.progressed = c.progressed || s.Kind == targetScores
	c.point(s, i, at)
}

// improve makes an entry refer to the running test if that has reached it sooner. For the best score
// of a target it may also be as soon, so that the search can cross a plateau.
func (c *corpus) improve(s *signal, i int32, at place) {
	e := &s.Entries[i]
	if at.Cut < e.Cut || at.Cut == e.Cut && s.Kind == targetScores && i == s.Greatest {
		c.point(s, i, at)
	}
}

// point makes an entry refer to a place in the running test, and opens it unless its next steps have been tried.
func (c *corpus) point(s *signal, i int32, at place) {
	if c.running == nil {
		c.running = &keptTest{}
	}
	e := &s.Entries[i]
	e.place, e.test, e.Shortcut, c.longestCut = at, c.running, nil, max(c.longestCut, int(at.Cut))
	if n := len(s.pointed); n == 0 || s.pointed[n-1] != i {
		s.pointed = append(s.pointed, i)
	}
	// Trying every next step is too dear for a lower score, or for one more run of a known branch.
	if e.IsOpen || e.Salt != 0 || s.Kind == targetScores && i != s.Greatest || s.Kind == branchCounts && !probe.IsFirstRun(uint32(e.Value)) {
		return
	}
	// Of the values that one step has reached, one is enough.
	if n := len(s.Open); n > 0 && !s.isOfOperands() && s.Entries[s.Open[n-1]].test == e.test && s.Entries[s.Open[n-1]].place == at {
		return
	}
	s.Open, e.IsOpen = append(s.Open, i), true
}

// findShortcuts erases the loops from the ways to the entries that a test has reached last. A loop is
// a series of steps after which the signal has a value that it had before. It returns the steps that it has stored.
func (s *signal) findShortcuts(t *keptTest) (stored int) {
	const mostEntries = 4
	if len(s.path) == 0 || len(s.pointed) == 0 {
		return 0
	}
	first := map[uint64]int{}
	for k, r := range slices.Backward(s.path) {
		first[r.value] = k
	}
	for _, i := range s.pointed[max(0, len(s.pointed)-mostEntries):] {
		e := &s.Entries[i]
		k, onPath := first[e.Value]
		if !onPath || e.test != t || s.path[k].cut != e.Cut {
			continue
		}
		var steps []int32
		for ; k > 0; k = first[s.path[k-1].value] {
			for step := s.path[k].cut - 1; step >= s.path[k-1].cut; step-- {
				steps = append(steps, step)
			}
		}
		for step := s.path[0].cut - 1; step >= 0; step-- {
			steps = append(steps, step)
		}
		if len(steps) < int(e.Cut) {
			slices.Reverse(steps)
			e.Shortcut, stored = steps, stored+len(steps)
		}
	}
	return stored
}
