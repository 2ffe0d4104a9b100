package search

import (
	"encoding/base64"
	"encoding/json"

	"github.com/gombat/gombat/internal/trace"
)

// A memory is all that the tests of a batch have taught. It is plain data, so that a
// batch of slow tests can be put down in one process and taken up in another.
type memory struct {
	Leads []lead
	// Topics[guardTopic] is that of the guards; the others belong to Models. Listed
	// are those met in this batch, in the order of meeting.
	Topics []*topic
	Listed []int32
	Models []*modelTopics
	// Steps and Choices are the tests that leads point into, end to end.
	Steps   []keptStep
	Choices []keptChoice

	Tests    int
	LastWin  int // the last test in which a restart found a new lead
	IdlePull bool
}

const guardTopic = 0

// A lead is a prefix of a test, which reached something.
type lead struct {
	Topic int32
	// Start is where the test's Setup is in Steps; Cut is the prefix's length, with Setup.
	Start, Cut int32
	// Since is the length at which the topic last had its first value. The steps
	// before are probably idle, so a restart tries without them.
	Since    int32
	Instance int32
	// Edge and Value enumerate the steps that can follow the prefix.
	Edge, Value, Salt uint32

	pending bool // it points into the running test
}

// A topic is one thing that can take new values. Each has its own stack of leads,
// so that a topic with many values does not drown one with few.
type topic struct {
	ID       int32
	Listed   bool
	Open     []int32 // leads that are not used up, the newest last
	Distinct int
	ByValue  map[uint64]int32
	// Endless says that there are too many values. Only Extremes count then.
	Endless  bool
	Extremes [2]float64

	// In the running test:
	test        int
	first, last uint64
	since       int32
}

type modelTopics struct {
	Name      string
	States    int32
	Variables []int32
	ByState   []int32 // lead + 1
	Covered   []bool  // by state: nothing there is left to pull toward
}

type keptStep struct{ Edge, Instance, Choices int32 }

type keptChoice struct {
	Kind trace.Kind
	Num  uint64
	Text bytesText `json:",omitempty"`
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
	if m.Topics == nil {
		m.newTopic()
	}
	for _, id := range m.Listed {
		t := m.Topics[id]
		clear(t.ByValue)
		*t = topic{ID: id, Open: t.Open[:0], ByValue: t.ByValue}
	}
	for _, model := range m.Models {
		clear(model.ByState)
		clear(model.Covered)
	}
	*m = memory{Leads: m.Leads[:0], Topics: m.Topics, Listed: m.Listed[:0], Models: m.Models, Steps: m.Steps[:0], Choices: m.Choices[:0]}
}

func (m *memory) newTopic() int32 {
	id := int32(len(m.Topics))
	m.Topics = append(m.Topics, &topic{ID: id, ByValue: map[uint64]int32{}})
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

// Recall takes up a batch where another search of the same settings left it.
func (r *Random) Recall(saved json.RawMessage) error {
	r.guide = guide{}
	return json.Unmarshal(saved, &r.memory)
}
