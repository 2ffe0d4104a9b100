package walk

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// An endCheck is one instance's AtEnd check. It has a step on the tape, which holds its choices.
type endCheck struct{ name, state string }

// checkAtEnd runs the AtEnd checks of all instances, in the order of their launch.
func (w *Walker) checkAtEnd() {
	// A check that uses the test's Context would fail only because the run is ending.
	if w.ctx.Err() != nil {
		if w.script != nil {
			w.script.Finished = false
		}
		return
	}
	for _, in := range w.instances {
		if in.first != nil {
			continue
		}
		for i := range in.model.AtEnd {
			if w.hasVerdict() {
				return
			}
			w.runEndCheck(in, &in.model.AtEnd[i])
		}
	}
}

func (w *Walker) runEndCheck(in *Instance, check *graph.Invariant) {
	tape := &w.Tape
	w.noteLogs()
	w.showProgress()
	choices, annotations := len(tape.Choices), len(tape.annotations)
	*extend(w, &tape.Steps) = TapeStep{nil, int32(len(tape.endChecks)), in.id, int32(choices), atEnd}
	tape.endChecks = append(tape.endChecks, endCheck{check.Name, in.state.Name})
	w.phase, w.current, w.invariant = ending, in, check
	if w.calls != nil {
		w.noteStep()
	}
	w.publish()
	if w.script != nil {
		w.script.beginEndCheck(w, in, check.Name)
	}
	check.Check(in.value, w.test.pointer())
	if raceEnabled {
		w.checkRaces(w.test)
	}
	if w.hasVerdict() {
		return
	}
	if w.script != nil && w.script.Strict {
		w.script.checkAllUsed(w)
	}
	if w.Detail == Explaining {
		w.test.takeResults() // as with invariants, only those of a check that fails are shown
	}
	if len(tape.Choices) == choices && len(tape.annotations) == annotations && len(w.unchecked) == 0 {
		tape.Steps, tape.endChecks = tape.Steps[:len(tape.Steps)-1], tape.endChecks[:len(tape.endChecks)-1]
		tape.timings = tape.timings[:min(len(tape.timings), len(tape.Steps))]
	}
}

// keepForEnd notes a step of the trace that holds the choices of an AtEnd check.
func (s *Script) keepForEnd(w *Walker, step *trace.Step) {
	in := s.actorOf(w, step)
	if in == nil {
		return
	}
	var names []string
	for _, check := range in.model.AtEnd {
		names = append(names, check.Name)
	}
	if !slices.Contains(names, step.Transition) {
		s.misfit(w, step.Line, func() string {
			return fmt.Sprintf("model %q has no AtEnd check %q; it has: %s%s", in.model.Name, step.Transition, list(names), text.Hint(step.Transition, names))
		})
	}
	key := endKey{in, step.Transition}
	if s.ends[key] != 0 {
		s.misfit(w, step.Line, func() string { return fmt.Sprintf("the AtEnd check %q is given twice; remove one", step.Transition) })
	}
	if s.ends == nil {
		s.ends = map[endKey]int{}
	}
	s.ends[key] = s.at
}

type endKey struct {
	in   *Instance
	name string
}

// beginEndCheck prepares the answers for an AtEnd check. If the trace has none, as when it ends in
// a failure that has been fixed since, the check gets the simplest values.
func (s *Script) beginEndCheck(w *Walker, in *Instance, name string) {
	step, given := s.ends[endKey{in, name}]
	s.unscripted = !given
	if given {
		s.follow(step, len(w.Tape.Steps)-1)
	} else {
		s.answers.Reset(nil, 0)
	}
}
