package observe

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/trace"
)

// These are the defaults of Limits, and the default size of a generated suite. DefaultSteps keeps a
// machine small enough to read.
const (
	DefaultTests  = 50
	DefaultSteps  = 20
	DefaultStates = 300
	DefaultArgs   = 12
)

// Limits bound an exploration.
type Limits struct {
	Steps  int // in one test
	States int // concrete states in which all transitions are tried
	Args   int // lists of arguments for one transition
}

// An Explorer collects the concrete states of a model, and the steps between them.
type Explorer struct {
	Limits
	// Probe sends a request to a Prober. The reply must have passed its Check.
	Probe func(context.Context, *Request) (*Reply, error)
	// Models are those met so far, the root first.
	Models []*Model
	// Tests counts the tests of the suite, Explored the states in which every transition was tried,
	// and Tries the tests that were run to explore them.
	Tests, Explored, Tries int
	// Skips has the message of each test that was left out of the suite because Setup skipped it.
	Skips []string

	snapshots map[Key]*Snapshot
	byKey     map[Key]*state
	states    []*state
	steps     []*step
	stepsByID map[stepID]*step
	arguments map[transitionID]*arguments
	frontier
	caveats
	fatalTests
	work int
	// completeDepth is the depth up to which every state has been explored.
	completeDepth int
}

// A state is a concrete state.
type state struct {
	*Snapshot
	number int
	// path is the shortest test that has been seen to reach it, beginning with Setup.
	path     []*trace.Step
	explored bool
	inSuite  bool // the suite reached it
	// whyNoStep says, for transitions that were enabled here, why an attempt gave no step.
	whyNoStep map[transitionID][]reason
}

func (s *state) depth() int { return len(s.path) - 1 }

// A step is a concrete step. from is nil for Setup, and to is nil if the step fails the test.
type step struct {
	from, to  *state
	exception *Exception
	// path is the shortest test that has been seen to end in it.
	path []*trace.Step
}

func (s *step) last() *trace.Step { return s.path[len(s.path)-1] }

type stepID struct {
	from, to              *state
	by                    trace.Ref
	transition, arguments string
	exception             string
}

// A transitionID names a transition of a model.
type transitionID struct{ model, transition string }

func transitionOf(s *trace.Step) transitionID { return transitionID{s.By.Model, s.Transition} }

// qualify prefixes the name of a child's transition or variable with its model.
func (x *Explorer) qualify(model, qualify string) string {
	if model == x.Models[0].Graph.Name {
		return qualify
	}
	return model + "." + qualify
}

// NewExplorer returns an explorer that knows nothing yet.
func NewExplorer(limits Limits, probe func(context.Context, *Request) (*Reply, error)) *Explorer {
	return &Explorer{
		Limits: limits, Probe: probe, completeDepth: math.MaxInt,
		snapshots: map[Key]*Snapshot{}, byKey: map[Key]*state{}, stepsByID: map[stepID]*step{}, arguments: map[transitionID]*arguments{},
	}
}

// Size returns the numbers of concrete states and steps.
func (x *Explorer) Size() (states, steps int) { return len(x.states), len(x.steps) }

// Finished returns the number of concrete states that were explored, or that no step leaves.
func (x *Explorer) Finished() (n int) {
	for _, s := range x.states {
		if s.explored || !s.canMove() {
			n++
		}
	}
	return n
}

// probe sends a request, stores the states and models of the reply, and returns its runs. There may
// be fewer runs than cases.
func (x *Explorer) probe(ctx context.Context, r Request) ([]*Run, error) {
	r.Steps, r.ShortTimeout = x.Steps, x.sawHang
	reply, err := x.Probe(ctx, &r)
	if err != nil {
		return nil, err
	}
	for key, s := range reply.States {
		x.snapshots[key] = s
	}
	for _, m := range reply.Models {
		if x.model(m.Graph.Name) == nil {
			x.Models = append(x.Models, m)
		}
	}
	if err := x.checkReferences(reply); err != nil {
		return nil, err
	}
	x.work += reply.Work
	for _, sentence := range reply.Omitted {
		x.sentences = appendNew(x.sentences, sentence)
	}
	for _, run := range reply.Runs {
		x.countFatal(run)
	}
	return reply.Runs, nil
}

func (x *Explorer) model(name string) *Model {
	if i := slices.IndexFunc(x.Models, func(m *Model) bool { return m.Graph.Name == name }); i >= 0 {
		return x.Models[i]
	}
	return nil
}

// testsAtOnce bounds the size of a reply.
const testsAtOnce = 256

// RunSuite runs the suite's tests, and keeps the states, steps and arguments of those whose index
// is wanted. The others are run too, since each generated test depends on the earlier ones.
func (x *Explorer) RunSuite(ctx context.Context, tests int, test func(int) Case, wanted func(int) bool) error {
	if x.Models == nil { // ask for the models first, in case the first test crashes
		if _, err := x.probe(ctx, Request{}); err != nil {
			return err
		}
	}
	for i := 0; i < tests; {
		if x.fatalCount >= maxFatalInSuite && test(i).Test == nil {
			x.addCaveat("Tests hung or ended their process so often that only %d of the %d generated for the suite were run.", i, tests)
			break
		} else if i > 0 && x.work/workPerState >= max(x.States, DefaultStates) && test(i).Test == nil {
			x.addCaveat("The states are so large that only %d of the %d tests generated for the suite were run; raise --max-states, or use mbt.Distinguish.", i, tests)
			break
		}
		cases := make([]Case, min(tests-i, testsAtOnce))
		for k := range cases {
			cases[k] = test(i + k)
		}
		runs, err := x.probe(ctx, Request{Cases: cases})
		if err != nil {
			return err
		}
		for _, run := range runs {
			i++
			if wanted(i - 1) {
				x.addSuiteRun(run)
			}
		}
	}
	return nil
}

func (x *Explorer) addSuiteRun(run *Run) {
	if run.Skip != nil {
		x.Skips = append(x.Skips, *run.Skip)
		return
	}
	x.Tests++
	x.noteStrayFailure(run)
	path := stepsOf(run)
	var from *state
	for i, observed := range run.Steps {
		if observed.Abandoned {
			continue
		}
		x.argumentsOf(transitionOf(observed.Step)).add(observed.Choices)
		from = x.addStep(from, observed, path[:i+1:i+1])
		if from == nil {
			return
		}
		from.inSuite = true
	}
}

func stepsOf(run *Run) []*trace.Step {
	steps := make([]*trace.Step, len(run.Steps))
	for i, s := range run.Steps {
		steps[i] = s.Step
	}
	return steps
}

// addStep records the last step of a path, and returns the state that it leads to, or nil.
func (x *Explorer) addStep(from *state, observed ObservedStep, path []*trace.Step) *state {
	id := stepID{from: from, by: observed.By, transition: observed.Transition, arguments: argumentsKey(observed.Choices)}
	if observed.Exception != nil {
		id.exception = observed.Exception.Class
	} else if observed.After == "" {
		return nil
	}
	if observed.After != "" {
		id.to = x.addState(observed.After, path)
	}
	if known := x.stepsByID[id]; known == nil {
		x.stepsByID[id] = &step{from, id.to, observed.Exception, path}
		x.steps = append(x.steps, x.stepsByID[id])
	} else if len(path) < len(known.path) {
		known.path = path
	}
	return id.to
}

// addState records that a path leads to the state with the given key, and returns that state.
func (x *Explorer) addState(key Key, path []*trace.Step) *state {
	s := x.byKey[key]
	if s == nil {
		s = &state{Snapshot: x.snapshots[key], number: len(x.states)}
		x.byKey[key], x.states = s, append(x.states, s)
	} else if len(path) >= len(s.path) {
		return s
	}
	s.path = path
	x.pending = append(x.pending, s)
	return s
}

// argumentsKey returns a string that is equal for equal argument lists.
func argumentsKey(choices []trace.Choice) string {
	var out strings.Builder
	for i := range choices {
		if c := &choices[i]; c.InText() {
			fmt.Fprintf(&out, "%q=%q ", c.Name, c.Text)
		} else {
			fmt.Fprintf(&out, "%q=%d ", c.Name, c.Num)
		}
	}
	return out.String()
}
