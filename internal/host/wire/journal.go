package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Journal is a file in which a worker records what it is about to do, so that mbtrun can read it
// after a crash. Ordinarily it holds only the number of the batch's first test. For a journaled
// request it holds the running test, step by step.
type Journal struct {
	mu   sync.Mutex // faults fire on any goroutine
	file *os.File
	size int64
}

// An Entry is one line of a journal. Exactly one of its fields is set, apart from Action.
type Entry struct {
	Conditions *Conditions   `json:",omitempty"`
	Departed   *departure    `json:",omitempty"`
	Test       *int64        `json:",omitempty"`
	Begun      *trace.Step   `json:",omitempty"`
	Drawn      *trace.Choice `json:",omitempty"` // by the last step
	Shown      *string       `json:",omitempty"` // the element that the last choice picked
	Fault      *trace.Fault  `json:",omitempty"` // that fires in the last step
	Finished   *trace.Step   `json:",omitempty"` // the last step, whole
	Action     source.Pos    `json:",omitempty"` // of the step begun
}

// Conditions are those under which a test runs. Its trace has them under the same names.
type Conditions struct {
	Clients, Tries int      `json:",omitzero"`
	Instrumented   []string `json:",omitempty"`
}

// OpenJournal opens a journal for writing.
func OpenJournal(path string) (*Journal, error) {
	file, err := os.Create(path)
	return &Journal{file: file}, err
}

// Restart empties the journal, and notes the number of a test.
func (j *Journal) Restart(test int64) error {
	// The number is padded, so that one write replaces another with no truncation.
	const width = 32
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.size > width {
		if err := j.file.Truncate(0); err != nil {
			return err
		}
	}
	j.size = 0
	return j.write(fmt.Appendf(nil, "%-*s\n", width-1, fmt.Sprintf(`{"Test":%d}`, test)))
}

// Append adds an entry.
func (j *Journal) Append(e Entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.write(append(line, '\n'))
}

// write needs the lock, which the race detector does not always see; see AppendDeparture.
//
//go:norace
func (j *Journal) write(line []byte) error {
	n, err := j.file.WriteAt(line, j.size)
	j.size += int64(n)
	return err
}

// A JournaledTest is the test that a worker was running when it last wrote to its journal.
type JournaledTest struct {
	Test   int64 // -1 if none had begun
	Trace  *trace.Trace
	Action source.Pos // of the last step
}

// ReadJournal reads a journal up to its first incomplete entry.
func ReadJournal(path, model string) JournaledTest {
	t := JournaledTest{Test: -1, Trace: &trace.Trace{Model: model, Steps: []*trace.Step{{By: trace.Ref{Model: model}}}}}
	data, _ := os.ReadFile(path) // a missing journal is an empty one
	var conditions Conditions
	var departures []*departure
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var e Entry
		last := &t.Trace.Steps[t.Trace.Len()]
		switch err := decoder.Decode(&e); {
		case err != nil:
			t.Trace.Clients, t.Trace.Tries = conditions.Clients, conditions.Tries
			addSchedule(t.Trace, departures, conditions.Instrumented)
			if t.Trace.Check() != nil { // the SUT has written over it
				return ReadJournal("", model)
			}
			return t
		case e.Test != nil:
			t.Test = *e.Test
		case e.Conditions != nil:
			conditions = *e.Conditions
		case e.Departed != nil:
			departures = append(departures, e.Departed)
		case e.Begun != nil:
			t.Trace.Steps, t.Action = append(t.Trace.Steps, e.Begun), e.Action
		case e.Drawn != nil:
			(*last).Choices = append((*last).Choices, *e.Drawn)
		case e.Shown != nil && len((*last).Choices) > 0:
			(*last).Choices[len((*last).Choices)-1].Text = *e.Shown
		case e.Fault != nil:
			(*last).Faults = append((*last).Faults, *e.Fault)
		case e.Finished != nil:
			e.Finished.Faults, e.Finished.Timing = (*last).Faults, trace.Timing{} // how its call has run is not known
			*last = e.Finished
		}
	}
}
