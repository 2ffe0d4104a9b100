package walk

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Tape records a test in flat slices, which the next test reuses.
type Tape struct {
	Steps       []TapeStep // Steps[0] stands for Setup
	Choices     []trace.Choice
	launches    []launch // by instance
	annotations []annotation
	endChecks   []endCheck // by the EdgeID of their steps
	// timings is by step, from when the test is found to have calls. It may lack the last step.
	timings []timing
	faults  []firedFault
	// schedule and instrumented are set at the end of a test in which a scheduler had something to decide.
	schedule     schedule.Record
	instrumented []string
	// resumed is the step whose action is going on after its call, or 0.
	resumed int
	// For these, see the fields of trace.Trace.
	obstacle             string
	property, concurrent bool
	clients              int
}

// A timing says how a step of a test with calls has run; see the fields of trace.Step.
type timing struct {
	trace.Timing
	overlaps, held, isCall bool
}

func (t *Tape) isCall(step int) bool { return step < len(t.timings) && t.timings[step].isCall }

// running returns the index of the step that is running, or that began last.
func (t *Tape) running() int { return cmp.Or(t.resumed, len(t.Steps)-1) }

// A TapeStep is a step on a tape. It has numbers where a trace.Step has names.
type TapeStep struct {
	Edge     *graph.Edge
	EdgeID   int32
	Instance int32
	Choices  int32 // the index of its first choice
	Outcome  int32
}

// The outcomes of a step that did not complete, and that of an entry which stands for an AtEnd check.
const (
	unfinished = -1
	abandoned  = -2
	atEnd      = -3
)

// Abandoned reports whether a false Require ended the step.
func (s *TapeStep) Abandoned() bool { return s.Outcome == abandoned }

// AtEnd reports whether the step stands for an AtEnd check. It then has no Edge.
func (s *TapeStep) AtEnd() bool { return s.Outcome == atEnd }

type launch struct {
	ref  trace.Ref
	step int
}

// An annotation is text that belongs to a step.
type annotation struct {
	step    int
	notes   []string
	results []trace.Result
}

func (t *Tape) reset(property bool) {
	t.Steps, t.Choices, t.launches, t.annotations = append(t.Steps[:0], TapeStep{}), t.Choices[:0], t.launches[:0], t.annotations[:0]
	t.endChecks, t.obstacle, t.property = t.endChecks[:0], "", property
	if t.instrumented != nil {
		t.schedule, t.instrumented = schedule.Record{}, nil
	}
	t.timings, t.faults, t.resumed, t.concurrent, t.clients = t.timings[:0], nil, 0, false, 0
}

// extend lengthens one of the tape's slices by an element, which it returns.
func extend[E any](w *Walker, s *[]E) *E {
	n := len(*s)
	if n == cap(*s) {
		grow(w, s)
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}

// grow estimates the capacity that a test of full length will need, and reaches it in a few
// reallocations. append would copy a long tape many more times.
func grow[E any](w *Walker, s *[]E) {
	const leastFactor, mostFactor = 1.5, 8
	factor := min(max(1.05*float64(w.cfg.Steps)/float64(len(w.Tape.Steps)), leastFactor), mostFactor)
	*s = append(make([]E, 0, int(factor*float64(len(*s)))+32), *s...)
}

// Last returns the step that is running, or that ran last.
func (t *Tape) Last() *TapeStep { return &t.Steps[len(t.Steps)-1] }

// ChoicesOf returns the choices of the i-th step.
func (t *Tape) ChoicesOf(i int) []trace.Choice {
	if i+1 < len(t.Steps) {
		return t.Choices[t.Steps[i].Choices:t.Steps[i+1].Choices]
	}
	return t.Choices[t.Steps[i].Choices:]
}

func (t *Tape) annotate(r annotation) { t.annotateStep(t.running(), r) }

func (t *Tape) annotateStep(step int, r annotation) {
	if len(r.notes)+len(r.results) > 0 {
		r.step = step
		t.annotations = append(t.annotations, r)
	}
}

func (w *Walker) note(lines ...string) {
	w.Tape.annotate(annotation{notes: lines})
	w.publish()
}

func (w *Walker) noteLogs() { w.note(logNotes(w.test)...) }

func logNotes(t *Test) []string {
	logs := t.TakeLogs()
	for i := range logs {
		logs[i] = "log: " + logs[i]
	}
	return logs
}

// step names the i-th step, without its annotations.
func (t *Tape) step(i int) *trace.Step {
	taped := &t.Steps[i]
	s := &trace.Step{By: t.launches[taped.Instance].ref, Choices: slices.Clone(t.ChoicesOf(i)), Abandoned: taped.Abandoned()}
	for i := range s.Choices { // this is not done at each draw, which would slow it
		s.Choices[i].Name = text.Name(s.Choices[i].Name)
	}
	if i < len(t.timings) {
		s.Timing, s.Overlaps, s.Held = t.timings[i].Timing, t.timings[i].overlaps && !taped.AtEnd(), t.timings[i].held
	}
	if taped.AtEnd() {
		check := t.endChecks[taped.EdgeID]
		s.AtEnd, s.Transition, s.From, s.To = true, check.name, check.state, check.state
	}
	if e := taped.Edge; e != nil {
		outcome := max(0, int(taped.Outcome))
		s.Transition, s.From, s.To = e.Transition.Name, e.From.Name, e.Arrivals[outcome].To.Name
		if s.Abandoned {
			s.To = s.From
		} else if taped.Outcome != unfinished {
			s.Outcome = e.Transition.Label(outcome)
		}
	}
	return s
}

// Trace returns a copy of the test that does not depend on the tape.
func (t *Tape) Trace() *trace.Trace {
	out := &trace.Trace{Model: t.launches[0].ref.Model, Property: t.property, Obstacle: t.obstacle, Concurrent: t.concurrent, Clients: t.clients, Steps: make([]*trace.Step, len(t.Steps))}
	for i := range t.Steps {
		out.Steps[i] = t.step(i)
	}
	for _, b := range t.launches[1:] {
		if b.ref.Number > 0 {
			out.Steps[b.step].Launched = append(out.Steps[b.step].Launched, b.ref)
		}
	}
	t.addSchedule(out)
	for _, f := range t.faults {
		f.Elsewhere = f.metBy != f.step
		if f.Elsewhere {
			out.Steps[f.metBy].Notes = append(out.Steps[f.metBy].Notes, fmt.Sprintf("meets fault %q", f.Name))
		}
		out.Steps[f.step].Faults = append(out.Steps[f.step].Faults, f.Fault)
	}
	for _, r := range t.annotations {
		s := out.Steps[r.step]
		s.Notes, s.Results = append(s.Notes, r.notes...), append(s.Results, r.results...)
	}
	return out
}

// IsScheduled reports whether a scheduler has had something to decide in the test.
func (t *Tape) IsScheduled() bool { return t.instrumented != nil }

// IsConcurrent reports whether calls have overlapped in the test, or Yield has left the order of goroutines to Go.
func (t *Tape) IsConcurrent() bool { return t.concurrent }

func (t *Tape) addSchedule(out *trace.Trace) {
	out.Instrumented, out.Divergence = t.instrumented, t.schedule.Divergence
	for i, departures := range t.schedule.Departures[:min(len(t.schedule.Departures), len(t.Steps))] {
		out.Steps[i].Events = t.schedule.Events[i]
		for _, d := range departures {
			// A replay waits anyway for the call of the instance that moves next.
			if d.Kind == schedule.Await && i < out.Len() && out.Steps[i+1].Overlaps && out.Steps[i+1].By == out.Steps[d.To.Step].By {
				continue
			}
			d.At = schedule.Site(d.At).String()
			out.Steps[i].Schedule = append(out.Steps[i].Schedule, d)
		}
	}
}

// LastStep returns the last step as Trace would.
func (t *Tape) LastStep() *trace.Step {
	last := len(t.Steps) - 1
	s := t.step(last)
	for i := len(t.launches) - 1; i > 0 && t.launches[i].step == last; i-- {
		if ref := t.launches[i].ref; ref.Number > 0 {
			s.Launched = append(s.Launched, ref)
		}
	}
	slices.Reverse(s.Launched)
	first := len(t.annotations)
	for first > 0 && t.annotations[first-1].step == last {
		first--
	}
	for _, r := range t.annotations[first:] {
		s.Notes, s.Results = append(s.Notes, r.notes...), append(s.Results, r.results...)
	}
	return s
}
