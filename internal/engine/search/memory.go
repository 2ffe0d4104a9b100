package search

import (
	"encoding/json"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A memory is all that the search has learnt from the tests of a batch. It is plain data, so that
// a batch of slow tests can be suspended in one process and resumed in another.
type memory struct {
	Corpus []corpusEntry `json:"corpus,omitempty"`
	// Signals[guardSignal] stands for the guards; the others belong to Models. Listed
	// has those that this batch has met, in that order.
	Signals []*signal       `json:"signals,omitempty"`
	Listed  []int32         `json:"listed,omitempty"`
	Models  []*modelSignals `json:"models,omitempty"`
	// Prefixes holds the beginnings of the tests that the corpus refers to, end to end.
	Prefixes walk.Tape `json:"prefixes"`

	// Seeds has, for each of their steps, the seed that has decided its overlap and its schedule. It is empty
	// unless a scheduler runs the tests.
	Seeds []uint64 `json:"seeds,omitempty"`

	Tests int `json:"tests,omitzero"`
	// LastWin is the last test in which a restart added to the corpus.
	LastWin int `json:"lastWin,omitzero"`
	// IdleBoost says that the last boosted test found nothing to boost.
	IdleBoost bool `json:"idleBoost,omitzero"`
}

const guardSignal = 0

// A corpusEntry is a prefix of a test that gave a signal a new value.
type corpusEntry struct {
	Signal int32 `json:"signal,omitzero"`
	// Start is where the test's Setup is in Prefixes; Cut is the prefix's length, with Setup.
	Start int32 `json:"start,omitzero"`
	Cut   int32 `json:"cut,omitzero"`
	// Since is the length at which the signal last had its first value. The steps
	// before that are probably not needed, so a restart tries without them.
	Since    int32 `json:"since,omitzero"`
	Instance int32 `json:"instance,omitzero"`
	// Edge and Value count through the steps that can follow the prefix. Salt is the random
	// place at which both counts begin.
	Edge  uint32 `json:"edge,omitzero"`
	Value uint32 `json:"value,omitzero"`
	Salt  uint32 `json:"salt,omitzero"`

	pending bool // it is a prefix of the running test, which is not in Prefixes yet
}

// A signal is something whose new values show progress: an instance's state, a variable, or the
// results of the guards. Each has its own stack of corpus entries, so that a signal with many
// values does not crowd out one with few.
type signal struct {
	ID       int32            `json:"id"`
	Listed   bool             `json:"listed"`
	Open     []int32          `json:"open"` // the entries with steps left to try, the newest last
	Distinct int              `json:"distinct"`
	ByValue  map[uint64]int32 `json:"byValue"`
	// Unbounded says that there are too many values. Only Extremes count then.
	Unbounded bool       `json:"unbounded"`
	Extremes  [2]float64 `json:"extremes"`

	// These describe the running test: its number in the batch, the signal's first and latest
	// value in it, and what corpusEntry.Since would be now.
	test        int
	first, last uint64
	since       int32
}

// modelSignals lists the signals of one model.
type modelSignals struct {
	Name      string  `json:"name,omitzero"`
	States    int32   `json:"states,omitzero"`
	Variables []int32 `json:"variables,omitempty"`
	ByState   []int32 `json:"byState,omitempty"` // the state's corpus entry plus 1, or 0
	Covered   []bool  `json:"covered,omitempty"` // by state: all its edges and guard results have occurred
}

// reset forgets everything, but keeps the allocations for the next batch.
func (m *memory) reset() {
	if m.Signals == nil {
		m.newSignal()
	}
	for _, id := range m.Listed {
		s := m.Signals[id]
		clear(s.ByValue)
		*s = signal{ID: id, Open: s.Open[:0], ByValue: s.ByValue}
	}
	for _, model := range m.Models {
		clear(model.ByState)
		clear(model.Covered)
	}
	*m = memory{
		Corpus: m.Corpus[:0], Signals: m.Signals, Listed: m.Listed[:0], Models: m.Models,
		Seeds: m.Seeds[:0], Prefixes: walk.Tape{Steps: m.Prefixes.Steps[:0], Choices: m.Prefixes.Choices[:0]},
	}
}

func (m *memory) newSignal() int32 {
	id := int32(len(m.Signals))
	m.Signals = append(m.Signals, &signal{ID: id, ByValue: map[uint64]int32{}})
	return id
}

// Memory returns what the search has learnt from the batch so far.
func (r *Random) Memory() (json.RawMessage, error) { return json.Marshal(&r.memory) }

// MemoryVersion returns the oldest version of a checkpoint that can hold the Memory.
func (r *Random) MemoryVersion() int { return trace.VersionOf(r.Prefixes.Choices) }

// Restore resumes a batch where another search with the same settings suspended it.
func (r *Random) Restore(saved json.RawMessage) error {
	m, err := readMemory(saved)
	if err == nil {
		r.guide = guide{memory: *m}
	}
	return err
}
