package observe

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/trace"
)

// The defaults of Limits. Machines of about DefaultSteps states can be read.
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
	// Probe has a request answered, by a reply that has passed its Check.
	Probe func(context.Context, *Request) (*Reply, error)
	// Models are those met so far, the root first.
	Models []*Model
	// Tests counts those of the suite, Explored the states in which all was tried, and Tries the
	// tests that this took.
	Tests, Explored, Tries int

	snapshots map[Key]*Snapshot
	byKey     map[Key]*state
	states    []*state
	steps     []*step
	stepsByID map[stepID]*step
	arguments map[action]*arguments
	frontier
	caveats
	losses
	work int
	// proved is the depth up to which every state has been explored.
	proved int
}

// A state is a concrete state.
type state struct {
	*Snapshot
	number int
	// path is the shortest test that has been seen to reach it, beginning with Setup.
	path     []*trace.Step
	explored bool
	initial  bool // the suite reached it
	// refused has, for transitions that were enabled, why they made no step.
	refused map[action][]string
}

func (s *state) depth() int { return len(s.path) - 1 }

// A step is a concrete step. That of Setup has no from, and one that fails the test no to.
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

// An action is a transition of a model.
type action struct{ model, transition string }

func actionOf(s *trace.Step) action { return action{s.By.Model, s.Transition} }

// name qualifies the name of a child's transition or variable.
func (x *Explorer) name(model, name string) string {
	if model == x.Models[0].Graph.Name {
		return name
	}
	return model + "." + name
}

// NewExplorer returns an explorer that knows nothing yet.
func NewExplorer(limits Limits, probe func(context.Context, *Request) (*Reply, error)) *Explorer {
	return &Explorer{
		Limits: limits, Probe: probe, proved: math.MaxInt,
		snapshots: map[Key]*Snapshot{}, byKey: map[Key]*state{}, stepsByID: map[stepID]*step{}, arguments: map[action]*arguments{},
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

// probe runs the first cases of a request.
func (x *Explorer) probe(ctx context.Context, r Request) ([]*Run, error) {
	r.Steps, r.Hasty = x.Steps, x.hung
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
	for _, run := range reply.Runs {
		x.noteLoss(run)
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

// Learn runs tests of the suite, and keeps the states, steps and arguments of those whose index
// is wanted. Generated tests learn from each other, so the others must run too.
func (x *Explorer) Learn(ctx context.Context, tests int, test func(int) Case, wanted func(int) bool) error {
	if x.Models == nil { // the first test may not live to describe them
		if _, err := x.probe(ctx, Request{}); err != nil {
			return err
		}
	}
	for i := 0; i < tests; {
		if x.lost >= maxInitialLosses && test(i).Test == nil {
			x.caveat("Tests hung or ended their process so often that only %d of the %d generated for the suite were run.", i, tests)
			break
		} else if i > 0 && x.work/workPerState >= max(x.States, DefaultStates) && test(i).Test == nil {
			x.caveat("The states are so large that only %d of the %d tests generated for the suite were run; raise --max-states, or use mbt.Distinguish.", i, tests)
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
			if i++; wanted(i - 1) {
				x.learn(run)
			}
		}
	}
	return nil
}

func (x *Explorer) learn(run *Run) {
	x.Tests++
	x.noteAside(run)
	path := stepsOf(run)
	var from *state
	for i, sight := range run.Sights {
		if sight.Abandoned {
			continue
		}
		x.argumentsOf(actionOf(sight.Step)).add(sight.Choices)
		if from = x.add(from, sight, path[:i+1:i+1]); from == nil {
			return
		}
		from.initial = true
	}
}

func stepsOf(run *Run) []*trace.Step {
	steps := make([]*trace.Step, len(run.Sights))
	for i, s := range run.Sights {
		steps[i] = s.Step
	}
	return steps
}

// add keeps the step that ends a path, and returns the state that it leads to, or nil.
func (x *Explorer) add(from *state, sight Sight, path []*trace.Step) *state {
	id := stepID{from: from, by: sight.By, transition: sight.Transition, arguments: spell(sight.Choices)}
	if sight.Exception != nil {
		id.exception = sight.Exception.Class
	} else if sight.After == "" {
		return nil
	}
	if sight.After != "" {
		id.to = x.reach(sight.After, path)
	}
	if known := x.stepsByID[id]; known == nil {
		x.stepsByID[id] = &step{from, id.to, sight.Exception, path}
		x.steps = append(x.steps, x.stepsByID[id])
	} else if len(path) < len(known.path) {
		known.path = path
	}
	return id.to
}

// reach notes that a path leads to the state with a key.
func (x *Explorer) reach(key Key, path []*trace.Step) *state {
	s := x.byKey[key]
	if s == nil {
		s = &state{Snapshot: x.snapshots[key], number: len(x.states)}
		x.byKey[key], x.states = s, append(x.states, s)
	} else if len(path) >= len(s.path) {
		return s
	}
	s.path = path
	x.fresh = append(x.fresh, s)
	return s
}

// spell returns a text that is equal for equal arguments.
func spell(choices []trace.Choice) string {
	var out strings.Builder
	for i := range choices {
		if c := &choices[i]; c.IsText() {
			fmt.Fprintf(&out, "%q=%q ", c.Name, c.Text)
		} else {
			fmt.Fprintf(&out, "%q=%d ", c.Name, c.Num)
		}
	}
	return out.String()
}
