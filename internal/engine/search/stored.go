package search

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// A storedCorpus is a corpus as JSON. A long batch is suspended every second, so the tests are
// packed into plain lists of numbers.
type storedCorpus struct {
	corpus
	// TestOf has the number of each entry's test, from 1, for one signal after the other. 0 means none.
	TestOf []int        `json:"testOf,omitempty"`
	Tests  []storedTest `json:"tests,omitempty"`
	// Draws lists the distinct choices of all tests, without their values.
	Draws []storedDraw `json:"draws,omitempty"`
	// Names has those of the signals, which need not be UTF-8.
	Names [][]byte `json:"names,omitempty"`
}

type storedTest struct {
	FaultSeed uint64 `json:"faultSeed,omitzero"`
	// Steps has stepNumbers numbers for each step: its edge, its instance, its seed and its count of choices.
	Steps []uint64 `json:"steps"`
	// Choices has two numbers for each choice: its index in Draws, and its value or the length of its text.
	Choices []uint64 `json:"choices,omitempty"`
	Texts   []byte   `json:"texts,omitempty"`
}

const stepNumbers = 4

type storedDraw struct {
	Name  []byte     `json:"name,omitempty"`
	Kind  trace.Kind `json:"kind"`
	Depth uint16     `json:"depth,omitzero"`
	Lo    uint64     `json:"lo,omitzero"`
	Hi    uint64     `json:"hi,omitzero"`
}

// Memory returns what the search has learnt from the batch so far.
func (r *Random) Memory() (json.RawMessage, error) {
	stored := storedCorpus{corpus: r.corpus}
	numbers, draws := map[*keptTest]int{}, map[trace.Choice]uint64{}
	for _, s := range r.Signals {
		stored.Names = append(stored.Names, []byte(s.Name))
		for i := range s.Entries {
			t := s.Entries[i].test
			if t != nil && numbers[t] == 0 {
				stored.Tests = append(stored.Tests, stored.pack(t, draws))
				numbers[t] = len(stored.Tests)
			}
			stored.TestOf = append(stored.TestOf, numbers[t])
		}
	}
	return json.Marshal(&stored)
}

// pack adds to Draws as needed. draws has the index of each.
func (stored *storedCorpus) pack(t *keptTest, draws map[trace.Choice]uint64) storedTest {
	packed := storedTest{FaultSeed: t.faultSeed}
	for _, s := range t.steps {
		packed.Steps = append(packed.Steps, uint64(s.edge), uint64(s.instance), s.seed, uint64(len(s.choices)))
		for _, c := range s.choices {
			draw := trace.Choice{Name: c.Name, Kind: c.Kind, Depth: c.Depth, Lo: c.Lo, Hi: c.Hi}
			index, known := draws[draw]
			if !known {
				index = uint64(len(stored.Draws))
				draws[draw], stored.Draws = index, append(stored.Draws, storedDraw{[]byte(c.Name), c.Kind, c.Depth, c.Lo, c.Hi})
			}
			if c.InText() {
				c.Num, packed.Texts = uint64(len(c.Text)), append(packed.Texts, c.Text...)
			}
			packed.Choices = append(packed.Choices, index, c.Num)
		}
	}
	return packed
}

// Restore resumes a batch where another search with the same settings suspended it.
func (r *Random) Restore(saved json.RawMessage) error {
	c, err := readCorpus(saved)
	if err == nil {
		r.guide = guide{corpus: *c}
	}
	return err
}

// CheckMemory says why Restore would refuse a saved memory, if it would.
func CheckMemory(saved json.RawMessage) error {
	_, err := readCorpus(saved)
	return err
}

func readCorpus(saved json.RawMessage) (*corpus, error) {
	var stored storedCorpus
	err := json.Unmarshal(saved, &stored)
	if err == nil {
		err = stored.unpack()
	}
	if err != nil {
		return nil, fmt.Errorf("the search's memory: %w", err)
	}
	return &stored.corpus, nil
}

// unpack completes the corpus, and makes sure that every index in it points at something. Those into the
// model need no check, since a restart takes only steps that the walker offers it.
func (stored *storedCorpus) unpack() error {
	if slices.Contains(stored.Signals, nil) || len(stored.Names) != len(stored.Signals) {
		return errors.New("signals are missing")
	}
	if stored.Attempts == nil {
		stored.Attempts = map[uint64]int{}
	}
	draws := make([]trace.Choice, len(stored.Draws))
	for i, d := range stored.Draws {
		draws[i] = trace.Choice{Name: string(d.Name), Kind: d.Kind, Depth: d.Depth, Lo: d.Lo, Hi: d.Hi}
	}
	tests := []*keptTest{nil}
	for i, packed := range stored.Tests {
		t := packed.unpack(draws)
		if t == nil {
			return fmt.Errorf("test %d does not fit the rest", i)
		}
		tests = append(tests, t)
	}
	testOf := stored.TestOf
	for n, s := range stored.Signals {
		if len(testOf) < len(s.Entries) || slices.ContainsFunc(testOf[:len(s.Entries)], func(i int) bool { return i < 0 || i >= len(tests) }) {
			return errors.New("it refers to a test that is not there")
		}
		s.Name, s.byValue = string(stored.Names[n]), map[uint64]int32{}
		for i := range s.Entries {
			s.Entries[i].test, s.byValue[s.Entries[i].Value] = tests[testOf[i]], int32(i)
		}
		testOf = testOf[len(s.Entries):]
		if !s.isValid() {
			return fmt.Errorf("signal %d does not fit the rest", n)
		}
	}
	return nil
}

// unpack returns nil if the test is not valid.
func (packed storedTest) unpack(draws []trace.Choice) *keptTest {
	if len(packed.Steps) == 0 || len(packed.Steps)%stepNumbers != 0 {
		return nil
	}
	t := &keptTest{faultSeed: packed.FaultSeed}
	for numbers := range slices.Chunk(packed.Steps, stepNumbers) {
		if numbers[3] > uint64(len(packed.Choices)/2) || int32(numbers[1]) < 0 {
			return nil
		}
		step := keptStep{int32(numbers[0]), int32(numbers[1]), numbers[2], make([]trace.Choice, numbers[3])}
		for i := range step.choices {
			c, index, num := &step.choices[i], packed.Choices[2*i], packed.Choices[2*i+1]
			if index >= uint64(len(draws)) || draws[index].InText() && num > uint64(len(packed.Texts)) {
				return nil
			}
			*c = draws[index]
			if c.InText() {
				c.Text, packed.Texts = string(packed.Texts[:num]), packed.Texts[num:]
			} else {
				c.Num = num
			}
		}
		t.steps, packed.Choices = append(t.steps, step), packed.Choices[2*len(step.choices):]
	}
	return t
}

func (s *signal) isValid() bool {
	noEntry := func(i int32) bool { return i < 0 || int(i) >= len(s.Entries) }
	if s.Kind >= signalKinds || slices.ContainsFunc(s.Open, noEntry) || s.Readings < 0 || uint(s.Winner) > uint(len(stepMutations)) {
		return false
	}
	if len(s.Entries) == 0 {
		return !s.Unbounded && s.Least == 0 && s.Greatest == 0
	}
	return !noEntry(s.Least) && !noEntry(s.Greatest) && !slices.ContainsFunc(s.Entries, func(e entry) bool {
		noStep := func(i int32) bool { return i < 0 || int(i) >= len(e.test.steps) }
		if e.test == nil {
			return false
		}
		if noStep(e.Cut-1) || e.Instance < 0 || slices.ContainsFunc(e.Shortcut, noStep) || e.Shortcut != nil && len(e.Shortcut) == 0 {
			return true
		}
		change := e.Substitution
		return change != nil && (!s.isOfOperands() || uint(change.Step) >= uint(e.Cut) || uint(change.Choice) >= uint(len(e.test.steps[change.Step].choices)))
	})
}
