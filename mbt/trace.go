package mbt

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/console"
)

// A Trace is one test. [Replay] runs it again. That of a property has one step, "check",
// whose Choices are what the property drew.
type Trace struct {
	Setup []Choice
	Steps []Step
	// AtEnd has an entry for each [Model.AtEnd] check that drew something or failed. Its
	// Transition is the name of the check. A check that has none draws the simplest values.
	AtEnd []Step

	model, file, failure string
	modelLine, setupLine int
	property             bool
	concurrent           bool
	clients, tries       int
	instrumented         []string
	setupSchedule        []schedule.Departure
}

// A Step is one execution of a transition. The moves of monitors are not steps.
type Step struct {
	Model, Transition, From, To string
	// Instance is 0 for the model that was run. Children are numbered from 1, for each
	// model, in the order of their launch.
	Instance int
	// Choices are what the step drew, and Results what it gave to Record and Equal.
	Choices, Results []Choice
	// Abandoned marks a step that a false Require ended. A shrunk trace has one only
	// if the failure depends on what it did before.
	Abandoned bool
	// Client is the number of the client that makes the step, if Instance is 0.
	Client int
	// Overlaps says that the step begins without waiting for the calls of earlier ones. Held says that its
	// own call starts only when a later step has to wait for it. [Replay] tries such a trace many times.
	Overlaps, Held bool
	// Faults has the calls of [T.Fault] that return true: for each name, their counts since the step began, from 1.
	Faults map[string][]int

	line     int
	timing   trace.Timing
	schedule []schedule.Departure
	events   []schedule.Event
}

// ReadTrace reads a trace file. Types are not known until a replay, so each single value is
// the string that the file spells.
func ReadTrace(path string) (Trace, error) {
	t, err := trace.Read(path)
	if err != nil {
		return Trace{}, err
	}
	return traceOf(t), nil
}

// String lists the steps, or the values of a property.
func (t Trace) String() string {
	shown := t.script()
	for i, s := range slices.Concat([]Step{{Choices: t.Setup}}, t.Steps, t.AtEnd) {
		step := shown.Steps[i]
		step.From, step.To = cmp.Or(s.From, graph.SoleState), cmp.Or(s.To, graph.SoleState)
		step.Choices, step.Timing, step.Events = nil, s.timing, s.events
		for _, c := range s.Choices {
			step.Choices = append(step.Choices, trace.Choice{Name: c.Name, Text: c.shown()})
		}
		for _, r := range s.Results {
			step.Results = append(step.Results, trace.Result{Name: r.Name, Text: r.shown()})
		}
	}
	return console.Steps(shown)
}

func traceOf(t *trace.Trace) Trace {
	out := Trace{
		Setup: choicesOf(t.Steps[0].Choices), property: t.Property, model: t.Model, file: t.File, failure: t.Failure,
		modelLine: t.ModelLine, setupLine: t.Steps[0].Line, concurrent: t.Concurrent, clients: t.Clients, tries: t.Tries,
		instrumented: t.Instrumented, setupSchedule: t.Steps[0].Schedule,
	}
	for _, s := range t.Steps[1:] {
		step := Step{
			Model: s.By.Model, Transition: s.Transition, From: s.From, To: s.To, Instance: s.By.Number,
			Choices: choicesOf(s.Choices), Abandoned: s.Abandoned, line: s.Line,
			Client: s.By.Client, Overlaps: s.Overlaps, Held: s.Held, timing: s.Timing, schedule: s.Schedule, events: s.Events,
		}
		for _, f := range s.Faults {
			if step.Faults == nil {
				step.Faults = map[string][]int{}
			}
			step.Faults[f.Name] = append(step.Faults[f.Name], f.Nth)
		}
		for _, r := range s.Results {
			step.Results = append(step.Results, Choice{Name: r.Name, Value: r.Value, text: r.Text, original: r.Value})
		}
		if s.AtEnd {
			out.AtEnd = append(out.AtEnd, step)
		} else {
			out.Steps = append(out.Steps, step)
		}
	}
	return out
}

// script turns the trace into one that can be replayed.
func (t Trace) script() *trace.Trace {
	out := &trace.Trace{
		Model: t.model, ModelLine: t.modelLine, File: t.file, Failure: t.failure, Property: t.property, Concurrent: t.concurrent, Clients: t.clients, Tries: t.tries,
		Instrumented: t.instrumented, Steps: []*trace.Step{{Choices: appendLiterals(nil, t.Setup, 0), Line: t.setupLine, Schedule: t.setupSchedule}},
	}
	for i, s := range slices.Concat(t.Steps, t.AtEnd) {
		var faults []trace.Fault
		for _, name := range slices.Sorted(maps.Keys(s.Faults)) {
			for _, nth := range s.Faults[name] {
				faults = append(faults, trace.Fault{Name: text.Name(name), Nth: nth})
			}
		}
		out.Steps = append(out.Steps, &trace.Step{
			By: trace.Ref{Model: text.Name(s.Model), Number: s.Instance, Client: s.Client}, Transition: text.Name(s.Transition),
			Overlaps: s.Overlaps, Held: s.Held, Faults: faults, Schedule: s.schedule,
			Choices: appendLiterals(nil, s.Choices, 0), Abandoned: s.Abandoned, AtEnd: i >= len(t.Steps), Line: s.line,
		})
	}
	return out
}
