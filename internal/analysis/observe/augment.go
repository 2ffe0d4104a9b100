package observe

import (
	"context"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// These budgets are multiplied by Limits.States. They are counts and not times, so that the result
// does not depend on the machine.
const (
	triesPerState = 50
	workPerState  = 30_000
)

// Augment tries every enabled transition in each concrete state, within the limits.
func (x *Explorer) Augment(ctx context.Context) error {
	x.work = 0 // running the suite does not count against the budget
	for s := x.nextState(); s != nil; s = x.nextState() {
		switch {
		case x.Explored >= x.States:
			x.stopReason = "The limit of --max-states was reached"
		case x.Tries/triesPerState >= x.States:
			x.stopReason = "Each state has many steps to try, which used up the allowance of --max-states"
		case x.work/workPerState >= x.States:
			x.stopReason = "The states are large, which used up the allowance of --max-states"
		case x.fatalCount >= maxFatalTests:
			x.stopReason = "Too many tests hung or ended their process"
		}
		if x.stopReason != "" {
			x.completeDepth = min(x.completeDepth, s.depth())
			break
		}
		if err := x.explore(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// attempts records the argument lists that one instance has tried for one transition in one state,
// and how many more it may try.
type attempts struct {
	asked map[string]bool
	left  int
}

type instanceTransition struct {
	by         trace.Ref
	transition string
}

// A worklist holds the steps that are still to be tried in one state.
type worklist struct {
	*Explorer
	cases    []Case
	attempts map[instanceTransition]*attempts
}

func (w *worklist) add(m instanceTransition, choices []trace.Choice) {
	if w.attempts[m] == nil {
		w.attempts[m] = &attempts{asked: map[string]bool{}, left: w.Args}
	}
	switch t, key := w.attempts[m], argumentsKey(choices); {
	case t.asked[key]:
	case t.left == 0:
		w.argumentsOf(transitionID{m.by.Model, m.transition}).truncated = true
	default:
		t.asked[key], t.left = true, t.left-1
		w.cases = append(w.cases, Case{Trial: &trace.Step{By: m.by, Transition: m.transition, Choices: choices}})
	}
}

func (x *Explorer) explore(ctx context.Context, s *state) error {
	x.markExplored(s)
	a := &worklist{Explorer: x, attempts: map[instanceTransition]*attempts{}}
	for _, in := range s.Instances {
		for _, o := range in.Outgoing {
			if o.WhyDisabled == "" {
				for _, choices := range x.argumentsOf(transitionID{in.Ref.Model, o.Transition}).choose(x.Args) {
					a.add(instanceTransition{in.Ref, o.Transition}, choices)
				}
			}
		}
	}
	for prefix := s.path; ; {
		a.cases = slices.DeleteFunc(a.cases, func(c Case) bool { return x.skipIfFatal(s, c.Trial) })
		if len(a.cases) == 0 {
			return nil
		}
		runs, err := x.probe(ctx, Request{Prefix: prefix, Cases: a.cases})
		if err != nil {
			return err
		}
		from := s
		for i, run := range runs {
			if run.Before != "" {
				from = x.identify(run.Before, s, prefix)
			}
			a.addResult(from, prefix, a.cases[i].Trial, run)
		}
		a.cases, x.Tries = a.cases[len(runs):], x.Tries+len(runs)
	}
}

// identify returns the state that a replay of the path to s has reached. If that differs from s
// only in what no snapshot shows, it is treated as s.
func (x *Explorer) identify(key Key, s *state, prefix []*trace.Step) *state {
	if x.byKey[key] == s {
		return s
	}
	x.keysVary = true
	if x.snapshots[key].equal(s.Snapshot) {
		return s
	}
	x.snapshotsVary = true
	return x.addState(key, prefix)
}

// addResult records the run of one trial, and queues the variants of its arguments.
func (w *worklist) addResult(from *state, prefix []*trace.Step, trial *trace.Step, run *Run) {
	w.noteStrayFailure(run)
	if run.Fatal {
		w.countFatalStep(trial)
	}
	if len(run.Steps) == 0 {
		w.snapshotsVary = true
		return
	}
	made, m := run.Steps[0], instanceTransition{trial.By, trial.Transition}
	// The replay may have clamped the values to their range, or supplied missing ones.
	w.attempts[m].asked[argumentsKey(made.Choices)] = true
	for _, choices := range variants(trial.Choices, made.Choices, w.Args) {
		w.add(m, choices)
	}
	switch {
	case made.Abandoned && run.FalseRequire == walk.NotReady:
		from.noteNoStep(transitionOf(trial), reason{requireFalse, "its call was not ready"})
	case made.Abandoned:
		from.noteNoStep(transitionOf(trial), reason{requireFalse, fmt.Sprintf("Require %q was false", run.FalseRequire)})
	default:
		w.addStep(from, made, append(slices.Clip(prefix), made.Step))
	}
}

func (s *state) noteNoStep(a transitionID, why reason) {
	if s.whyNoStep == nil {
		s.whyNoStep = map[transitionID][]reason{}
	}
	s.whyNoStep[a] = appendNew(s.whyNoStep[a], why)
}
