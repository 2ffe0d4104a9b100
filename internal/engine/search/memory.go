package search

import (
	"encoding/base64"
	"encoding/json"

	"github.com/gombat/gombat/internal/engine/trace"
)

// A memory is all that the tests of a batch have taught. It is plain data, so that a
// batch of slow tests can be put down in one process and taken up in another.
type memory struct {
	Corpus []corpusEntry `json:"leads,omitempty"`
	// Topics[guardTopic] is that of the guards; the others belong to Models. Listed
	// are those met in this batch, in the order of meeting.
	Signals []*signal       `json:"topics,omitempty"`
	Listed  []int32         `json:"listed,omitempty"`
	Models  []*modelSignals `json:"models,omitempty"`
	// Steps and Choices are the tests that leads point into, end to end.
	Steps   []keptStep   `json:"steps,omitempty"`
	Choices []keptChoice `json:"choices,omitempty"`

	Tests     int  `json:"tests,omitzero"`
	LastWin   int  `json:"lastWin,omitzero"` // the last test in which a restart found a new lead
	IdleBoost bool `json:"idlePull,omitzero"`
}

const guardSignal = 0

// A corpusEntry is a prefix of a test, which reached something.
type corpusEntry struct {
	Signal int32 `json:"topic,omitzero"`
	// Start is where the test's Setup is in Steps; Cut is the prefix's length, with Setup.
	Start int32 `json:"start,omitzero"`
	Cut   int32 `json:"cut,omitzero"`
	// Since is the length at which the topic last had its first value. The steps
	// before are probably idle, so a restart tries without them.
	Since    int32 `json:"since,omitzero"`
	Instance int32 `json:"instance,omitzero"`
	// Edge and Value enumerate the steps that can follow the prefix.
	Edge  uint32 `json:"edge,omitzero"`
	Value uint32 `json:"value,omitzero"`
	Salt  uint32 `json:"salt,omitzero"`

	pending bool // it points into the running test
}

// A signal is one thing that can take new values. Each has its own stack of leads,
// so that a topic with many values does not drown one with few.
type signal struct {
	ID       int32            `json:"id"`
	Listed   bool             `json:"listed"`
	Open     []int32          `json:"open"` // leads that are not used up, the newest last
	Distinct int              `json:"distinct"`
	ByValue  map[uint64]int32 `json:"byValue"`
	// Unbounded says that there are too many values. Only Extremes count then.
	Unbounded bool       `json:"endless"`
	Extremes  [2]float64 `json:"extremes"`

	// In the running test:
	test        int
	first, last uint64
	since       int32
}

type modelSignals struct {
	Name      string  `json:"name,omitzero"`
	States    int32   `json:"states,omitzero"`
	Variables []int32 `json:"variables,omitempty"`
	ByState   []int32 `json:"byState,omitempty"` // lead + 1
	Covered   []bool  `json:"covered,omitempty"` // by state: nothing there is left to pull toward
}

type keptStep struct {
	Edge     int32 `json:"edge,omitzero"`
	Instance int32 `json:"instance,omitzero"`
	Choices  int32 `json:"choices,omitzero"`
}

type keptChoice struct {
	Kind trace.Kind `json:"kind,omitzero"`
	Num  uint64     `json:"num,omitzero"`
	Text bytesText  `json:"text,omitzero"`
}

// bytesText is a string that need not be UTF-8.
type bytesText string

func (t bytesText) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, []byte(t)), nil
}

func (t *bytesText) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	*t = bytesText(data)
	return err
}

// reset forgets everything, but keeps the memory for the next batch.
func (m *memory) reset() {
	if m.Signals == nil {
		m.newSignal()
	}
	for _, id := range m.Listed {
		t := m.Signals[id]
		clear(t.ByValue)
		*t = signal{ID: id, Open: t.Open[:0], ByValue: t.ByValue}
	}
	for _, model := range m.Models {
		clear(model.ByState)
		clear(model.Covered)
	}
	*m = memory{Corpus: m.Corpus[:0], Signals: m.Signals, Listed: m.Listed[:0], Models: m.Models, Steps: m.Steps[:0], Choices: m.Choices[:0]}
}

func (m *memory) newSignal() int32 {
	id := int32(len(m.Signals))
	m.Signals = append(m.Signals, &signal{ID: id, ByValue: map[uint64]int32{}})
	return id
}

func (m *memory) choicesOf(step int32) []keptChoice {
	if int(step)+1 < len(m.Steps) {
		return m.Choices[m.Steps[step].Choices:m.Steps[step+1].Choices]
	}
	return m.Choices[m.Steps[step].Choices:]
}

// Memory returns what the batch's tests have taught so far.
func (r *Random) Memory() (json.RawMessage, error) { return json.Marshal(&r.memory) }

// Restore takes up a batch where another search of the same settings left it.
func (r *Random) Restore(saved json.RawMessage) error {
	m, err := readMemory(saved)
	if err == nil {
		r.guide = guide{memory: *m}
	}
	return err
}
