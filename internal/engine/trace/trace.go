// Package trace holds a test as names and values, which outlive both the
// process and edits to the model, and reads and writes it as YAML.
package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// A Trace is one test.
type Trace struct {
	Model string `json:"model"`
	// Steps[0] stands for Setup, so that a step's index is its number. Steps are
	// shared between traces: change only a Clone.
	Steps []*Step `json:"steps"`
	// Failure is the headline of the failure that ended the test, if one did. The
	// last step may then have been cut short.
	Failure string `json:"failure,omitzero"`
	// File is where the trace was read from, and ModelLine the line of its model.
	File      string `json:"file,omitzero"`
	ModelLine int    `json:"modelLine,omitzero"`
	// Property marks the test of a property, which has one step and is shown without it.
	Property bool `json:"property,omitzero"`
	// Obstacle is set in the record of a lenient replay that had to leave a step out. It says
	// why the first such step was not enabled.
	Obstacle string `json:"obstacle,omitzero"`
	// Tries is how often a replay is repeated unless it fails; in the record of a replay, how often it was.
	Tries int `json:"tries,omitzero"`
	// Concurrent is set in the record of a test whose calls overlapped, or that called Yield.
	Concurrent bool `json:"concurrent,omitzero"`
	// Clients is the number of the model's clients, in the record of a test.
	Clients int `json:"clients,omitzero"`
	// Instrumented lists the packages that were rewritten, if a scheduler had something to decide in the test.
	Instrumented []string `json:"instrumented,omitempty"`
	// Seed varies the random schedules of the tries after the first.
	Seed uint64 `json:"seed,omitzero"`
	// Divergence is set in the record of a replay whose first try could not follow its schedule, and says where.
	Divergence string `json:"divergence,omitzero"`
}

// A Ref names an instance. Children are numbered from 1, per model, in the order
// of their launch; the root is 0, and so are its clients.
type Ref struct {
	Model  string `json:"model"`
	Number int    `json:"number,omitzero"`
	Client int    `json:"client,omitzero"`
}

func (r Ref) String() string {
	if r.Number == 0 {
		return r.Model
	}
	return fmt.Sprintf("%s#%d", r.Model, r.Number)
}

// A Step is one execution of a transition.
type Step struct {
	By         Ref      `json:"by"`
	Transition string   `json:"transition,omitzero"`
	Choices    []Choice `json:"choices,omitempty"`
	// Abandoned marks a step that a false Require ended. It is kept because what
	// it did before is not rolled back.
	Abandoned bool `json:"abandoned,omitzero"`
	// AtEnd marks an entry that is no step. It holds what the AtEnd check named by Transition drew or
	// recorded. Such entries come last.
	AtEnd bool `json:"atEnd,omitzero"`
	// Overlaps says that the step begins without waiting for the calls of earlier ones. Held says that
	// its own call starts only when a later step has to wait for it.
	Overlaps bool                 `json:"overlaps,omitzero"`
	Held     bool                 `json:"held,omitzero"`
	Faults   []Fault              `json:"faults,omitempty"`
	Schedule []schedule.Departure `json:"schedule,omitempty"`
	Line     int                  `json:"line,omitzero"` // in a file

	// The rest is observed, and a replay ignores it.
	From     string           `json:"from,omitzero"`
	To       string           `json:"to,omitzero"`
	Outcome  string           `json:"outcome,omitzero"` // the NextIf, Catch or expectation that applied
	Results  []Result         `json:"results,omitempty"`
	Launched []Ref            `json:"launched,omitempty"`
	Notes    []string         `json:"notes,omitempty"` // changed variables, moves of monitors, logs
	Events   []schedule.Event `json:"events,omitempty"`
	Timing
}

// A Result is a value that a step recorded.
type Result struct {
	Name  string `json:"name"`
	Value any    `json:"-"`    // an int, uint64, float64, bool, []byte or string
	Text  string `json:"text"` // as it is shown
}

// Clone returns a copy whose choices can be changed.
func (s *Step) Clone() *Step {
	c := *s
	c.Choices = slices.Clone(s.Choices)
	c.Faults = slices.Clone(s.Faults)
	return &c
}

// Call shows the transition with its choices, as in "push(v=7)".
func (s *Step) Call() string {
	name := s.Transition
	if name == "" {
		name = "setup"
	}
	if len(s.Choices) == 0 {
		return name
	}
	var args []string
	for _, v := range Values(s.Choices) {
		args = append(args, v[0].Name+"="+v.String())
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

// Version returns the oldest version of the file formats that can hold the trace.
func (t *Trace) Version() int {
	for _, s := range t.Steps {
		if s.AtEnd || t.Property || t.Tries > 1 || t.Instrumented != nil || s.usesConcurrency() || versionOf(s.Choices) > 1 {
			return 2
		}
	}
	return 1
}

// versionOf returns the oldest version of a checkpoint that can hold some choices.
func versionOf(choices []Choice) int {
	if slices.ContainsFunc(choices, func(c Choice) bool { return c.Kind > Pooled }) {
		return 2
	}
	return 1
}

// CountChoices returns the number of choices in all steps, at any depth.
func (t *Trace) CountChoices() (n int) {
	for _, s := range t.Steps {
		n += len(s.Choices)
	}
	return n
}

// Len returns the index of the last entry of Steps.
func (t *Trace) Len() int { return len(t.Steps) - 1 }

// LastStep returns the number of the last step that is no AtEnd check.
func (t *Trace) LastStep() int {
	last := t.Len()
	for last > 0 && t.Steps[last].AtEnd {
		last--
	}
	return last
}

// Taken returns the number of steps that count: those that were not abandoned.
func (t *Trace) Taken() int { return t.Completed().LastStep() }

// Rearranged returns a trace of the steps at the given indices, which begin
// with 0. It renumbers references to children and to pooled elements, and leaves
// out each step that refers to one which no earlier step makes.
func (t *Trace) Rearranged(indices []int) *Trace {
	out := &Trace{Model: t.Model, Failure: t.Failure, Property: t.Property, Concurrent: t.Concurrent, Clients: t.Clients, Instrumented: t.Instrumented, Steps: make([]*Step, 0, len(indices))}
	moved := make([]int32, len(t.Steps)) // new index + 1
	renamed := map[Ref]Ref{}
	launches := map[string]int{}
next:
	for _, i := range indices {
		s := t.Steps[i]
		own := func() {
			if s == t.Steps[i] {
				s = s.Clone()
			}
		}
		if s.By.Number > 0 {
			by, ok := renamed[s.By]
			if !ok {
				continue
			}
			if by != s.By {
				own()
				s.By = by
			}
		}
		for k := range s.Choices {
			if c := &s.Choices[k]; c.Kind == Pooled {
				to := int32(-1)
				if int(c.Origin.Step) == i || i == 0 {
					to = int32(len(out.Steps))
				} else if int(c.Origin.Step) < len(moved) {
					to = moved[c.Origin.Step] - 1
				}
				if to < 0 {
					continue next
				}
				own()
				s.Choices[k].Origin.Step = to
			}
		}
		if len(s.Launched) > 0 {
			own()
			s.Launched = slices.Clone(s.Launched)
			for k, child := range s.Launched {
				launches[child.Model]++
				s.Launched[k].Number = launches[child.Model]
				renamed[child] = s.Launched[k]
			}
		}
		out.Steps = append(out.Steps, s)
		moved[i] = int32(len(out.Steps))
	}
	out.renumberSchedule(moved)
	return out
}

// Where returns the indices of Setup and of the steps that keep accepts.
func (t *Trace) Where(keep func(i int, s *Step) bool) []int {
	indices := []int{0}
	for i := 1; i < len(t.Steps); i++ {
		if keep(i, t.Steps[i]) {
			indices = append(indices, i)
		}
	}
	return indices
}

// Completed returns the trace without its abandoned steps.
func (t *Trace) Completed() *Trace {
	return t.Rearranged(t.Where(func(_ int, s *Step) bool { return !s.Abandoned }))
}
