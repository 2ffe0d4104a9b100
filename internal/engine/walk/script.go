package walk

import (
	"fmt"
	"math"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Script is a driver that follows a trace, once. It never takes an edge that
// is not enabled.
type Script struct {
	Trace  *trace.Trace
	Detail Detail
	// Strict makes it a failure if the trace does not fit the model. Otherwise the
	// script skips the steps that cannot be made, and moves values into range.
	Strict bool
	// Try counts the earlier tries of the trace. Under a scheduler, only the first follows its schedule exactly.
	Try int
	// Disabled is set if a strict script stopped at a disabled transition.
	Disabled string
	// Defaulted has a sentence on each of the first few draws for which a saved failure had no value.
	Defaulted []string
	// Finished says that the script has nothing left to do. If it is false after a test that has
	// no verdict, the test was stopped.
	Finished bool

	at      int           // the step that is being followed
	answers trace.Answers // for that step
	callers []uintptr     // a buffer for Choice.CallDepth
	onTape  []int32       // by step: where it is on the tape, or -1
	actors  map[trace.Ref]*Instance
	adopted int // how many of the walker's instances are in actors

	ends       map[endKey]int // the step that has the choices of each AtEnd check
	unscripted bool           // the running AtEnd check has no such step
	completer  Completer      // only for a strict script
}

// Begin implements Driver.
func (s *Script) Begin(w *Walker) {
	w.Limit, w.Detail, w.script, w.Pacer = math.MaxInt, s.Detail, s, s
	s.onTape = slices.Repeat([]int32{-1}, len(s.Trace.Steps))
	s.actors = map[trace.Ref]*Instance{}
	if s.Strict {
		s.completer = w.cfg.NewCompleter()
	}
	s.follow(0, 0)
	if w.IsScheduled() {
		w.Schedule = schedule.Plan{Random: s.Try > 0, Seed: value.Mix(s.Trace.Seed, uint64(s.Try))}
		if s.Try%2 == 0 {
			for _, step := range s.Trace.Steps {
				w.Schedule.Departures = append(w.Schedule.Departures, step.Schedule)
			}
		}
	}
}

func (s *Script) follow(step, onTape int) {
	s.at, s.onTape[step] = step, int32(onTape)
	s.answers.Reset(s.Trace.Steps[step].Choices, 0)
}

// Overlap implements Pacer.
func (s *Script) Overlap(w *Walker) bool {
	for _, d := range s.Trace.Steps[s.at].Schedule {
		if d.Kind != schedule.Await || d.To.Step >= len(s.onTape) {
			continue
		}
		if i := slices.IndexFunc(w.calls.inFlight, func(k *call) bool { return k.step == int(s.onTape[d.To.Step]) }); i >= 0 {
			w.Await(w.calls.inFlight[i].in)
		}
	}
	return s.at < s.Trace.Len() && s.Trace.Steps[s.at+1].Overlaps
}

// Hold implements Pacer.
func (s *Script) Hold(*Walker) bool { return s.Trace.Steps[s.at].Held }

// Next implements Driver.
func (s *Script) Next(w *Walker) (*Instance, *graph.Edge) {
	if s.Strict {
		s.checkModel(w)
		s.checkPropertyEntry(w)
		s.checkLastStep(w)
	}
	for i := s.at + 1; i < len(s.Trace.Steps); i++ {
		s.at = i
		if s.Trace.Steps[i].AtEnd {
			s.keepForEnd(w, s.Trace.Steps[i])
		} else if in, e := s.resolve(w, s.Trace.Steps[i]); e != nil {
			s.follow(i, len(w.Tape.Steps))
			if faults := s.Trace.Steps[i].Faults; len(faults) > 0 {
				w.test.scriptFaults(len(w.Tape.Steps), faults)
			}
			return in, e
		} else if s.Disabled != "" {
			s.Finished = true
			return nil, nil
		}
	}
	if w.calls != nil {
		w.finishCalls()
	}
	if s.Strict {
		s.checkFaults(w)
	}
	w.prepareAnyStep()
	s.Finished = true
	return nil, nil
}

// prepareAnyStep calls the guards and variables that a further step could. One that
// panics does so before that step, which is then not in the trace.
func (w *Walker) prepareAnyStep() {
	for {
		canMove := false
		for _, in := range w.awake {
			canMove = w.canMove(in) || canMove
			if !w.callsMayRun() {
				w.snapshotWithAncestors(in)
			}
		}
		if canMove {
			w.snapshot(nil)
		}
		if canMove || !w.skipRest() {
			return
		}
	}
}

// adopt names the instances that have been launched since the last call as the trace names them.
// The numbers differ from the walker's once a launching step has been skipped.
func (s *Script) adopt(w *Walker) {
	for _, in := range w.instances[s.adopted:] {
		if s.Strict || in.parent == nil {
			s.actors[in.ref] = in
			continue
		}
		step := s.at
		for step > 0 && int(s.onTape[step]) != w.Tape.launches[in.id].step {
			step--
		}
		expected := s.Trace.Steps[step].Launched
		if i := slices.IndexFunc(expected, func(r trace.Ref) bool { return r.Model == in.ref.Model && s.actors[r] == nil }); i >= 0 {
			s.actors[expected[i]] = in
		}
	}
	s.adopted = len(w.instances)
}

// actorOf returns the instance that is to make a step, or nil.
func (s *Script) actorOf(w *Walker, step *trace.Step) *Instance {
	s.adopt(w)
	by := step.By
	if by.Model == "" && by.Number == 0 {
		by.Model = w.cfg.Model.Name
	}
	if s.actors[by] == nil && w.settleForStep() { // the rest of an action may launch it
		s.adopt(w)
	}
	in := s.actors[by]
	if in == nil && by.Client > 0 {
		s.misfit(w, step.Line, func() string {
			return fmt.Sprintf(`there is no client %d, since the model has %s, numbered from 0; correct "client"`, by.Client, text.Count(max(w.cfg.Model.Clients, 1), "client"))
		})
		return nil
	}
	if in == nil || in.monitor && !step.AtEnd {
		s.misfit(w, step.Line, func() string {
			var movers []string
			for _, in := range w.instances[1:] {
				if !in.monitor && in.parent != nil {
					movers = append(movers, in.ref.String())
				}
			}
			return fmt.Sprintf("there is no child %v to make it (children so far: %s); correct \"by\", or add the step that launches it", step.By, list(movers))
		})
		return nil
	}
	return in
}

func (s *Script) resolve(w *Walker, step *trace.Step) (*Instance, *graph.Edge) {
	if !step.Overlaps { // the step that Overlap has looked at may have been skipped
		w.Settle()
	}
	in := s.actorOf(w, step)
	if in == nil || !s.waitFor(w, in, step) {
		return nil, nil
	}
	e := in.state.Edge(step.Transition)
	if e == nil {
		s.misfit(w, step.Line, func() string { return w.unknownTransition(in, step.Transition) })
		return nil, nil
	}
	if s.Strict && in.group.IsDisabled(e.Transition) {
		s.Disabled = step.Transition
		return nil, nil
	}
	enabled := func() bool {
		return slices.ContainsFunc(w.Evaluate(in).Options, func(o Option) bool { return o.Edge == e })
	}
	// The rest of an action may enable it.
	mayBeEnabled := func() bool { return w.settleForStep() || w.cfg.Bubble != nil && w.waitForBlocked() }
	hasTurn := w.giveTurn(in, s.Strict || w.calls != nil && w.calls.made)
	isEnabled := hasTurn && enabled()
	for hasTurn && !isEnabled && mayBeEnabled() {
		isEnabled = enabled()
	}
	if !isEnabled {
		if s.Detail == Explaining && w.Tape.obstacle == "" {
			w.Tape.obstacle = w.obstacle(in, e)
		}
		s.misfit(w, step.Line, func() string {
			return fmt.Sprintf("%q is not enabled: %s; add the steps that enable it, or remove this one", step.Transition, w.obstacle(in, e))
		})
		return nil, nil
	}
	return in, e
}

// waitFor waits until an instance is in no call, and reports whether it is.
func (s *Script) waitFor(w *Walker, in *Instance, step *trace.Step) bool {
	if in.call != nil && w.calls.unsettled {
		w.Await(in)
	}
	for in.call != nil && w.waitForBlocked() {
	}
	if k := in.call; k != nil {
		s.misfit(w, step.Line, func() string {
			return fmt.Sprintf("the call of step %d, %q, is still blocked; add a step that releases it, or let another instance make this one", k.step, k.transition.Name)
		})
	}
	return in.call == nil
}

// giveTurn lets time pass until an instance is awake. Unless forced, it refuses a turn
// that belongs to another instance after its Catch.
func (w *Walker) giveTurn(in *Instance, force bool) bool {
	if c := w.caught; !force && c != nil && c != in && c.place >= 0 && w.canMove(c) {
		return false
	}
	for in.resting {
		w.skipRest()
	}
	return true
}

func (w *Walker) canMove(in *Instance) bool {
	return len(w.withoutBarred(in, w.Evaluate(in)).Options) > 0
}
