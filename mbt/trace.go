package mbt

import (
	"cmp"
	"fmt"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/console"
)

// A Trace is one test. [Replay] runs it again.
type Trace struct {
	Setup []Choice
	Steps []Step

	model, file, failure string
	modelLine, setupLine int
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

	line int
}

// A Choice is a named value, as it was when it was drawn or recorded.
type Choice struct {
	Name string
	// Value is an int, uint64, float64, bool, []byte or string; anything else is
	// rendered as a string. For a pick it is the element.
	//
	// In a trace that is written by hand or read from a file, a Pick is given by its
	// position, and an element of a Pool by the step that added it, as in "step 2".
	Value any

	// spelling is how a replay is given the value, and text how it is shown, as long as it
	// equals original.
	spelling, text string
	original       any
	line           int
}

func (c Choice) unedited() bool { return value.For[any]().Equal(c.Value, c.original) }

func (c Choice) shown() string {
	if c.text != "" && c.unedited() {
		return c.text
	}
	return value.Render(c.Value)
}

// ReadTrace reads a trace file. Types are not known until a replay, so each Value is
// the string that the file spells.
func ReadTrace(path string) (Trace, error) {
	t, err := trace.Read(path)
	if err != nil {
		return Trace{}, err
	}
	return traceOf(t), nil
}

// String lists the steps.
func (t Trace) String() string {
	shown := t.script()
	for i, s := range append([]Step{{Choices: t.Setup}}, t.Steps...) {
		step := shown.Steps[i]
		step.From, step.To = cmp.Or(s.From, graph.SoleState), cmp.Or(s.To, graph.SoleState)
		for k, c := range s.Choices {
			step.Choices[k].Text = c.shown()
		}
		for _, r := range s.Results {
			step.Results = append(step.Results, trace.Result{Name: r.Name, Text: r.shown()})
		}
	}
	return console.Steps(shown)
}

func traceOf(t *trace.Trace) Trace {
	out := Trace{
		Setup: choicesOf(t.Steps[0]), model: t.Model, file: t.File, failure: t.Failure,
		modelLine: t.ModelLine, setupLine: t.Steps[0].Line,
	}
	for _, s := range t.Steps[1:] {
		step := Step{
			Model: s.By.Model, Transition: s.Transition, From: s.From, To: s.To, Instance: s.By.Number,
			Choices: choicesOf(s), Abandoned: s.Abandoned, line: s.Line,
		}
		for _, r := range s.Results {
			step.Results = append(step.Results, Choice{Name: r.Name, Value: r.Value, text: r.Text, original: r.Value})
		}
		out.Steps = append(out.Steps, step)
	}
	return out
}

func choicesOf(s *trace.Step) []Choice {
	var choices []Choice
	for i := range s.Choices {
		c := &s.Choices[i]
		choice := Choice{Name: c.Name, Value: c.Value(), text: c.String(), original: c.Value(), line: c.Line}
		if c.IsPick() {
			choice.spelling = c.Literal()
		}
		choices = append(choices, choice)
	}
	return choices
}

// script turns the trace into one that can be replayed.
func (t Trace) script() *trace.Trace {
	out := &trace.Trace{
		Model: t.model, ModelLine: t.modelLine, File: t.file, Failure: t.failure,
		Steps: []*trace.Step{{Choices: literals(t.Setup), Line: t.setupLine}},
	}
	for _, s := range t.Steps {
		out.Steps = append(out.Steps, &trace.Step{
			By: trace.Ref{Model: text.Name(s.Model), Number: s.Instance}, Transition: text.Name(s.Transition),
			Choices: literals(s.Choices), Abandoned: s.Abandoned, Line: s.line,
		})
	}
	return out
}

func literals(choices []Choice) []trace.Choice {
	out := make([]trace.Choice, len(choices))
	for i, c := range choices {
		out[i] = trace.Choice{Name: text.Name(c.Name), Text: fmt.Sprint(c.Value), Line: c.line}
		if c.spelling != "" && c.unedited() {
			out[i].Text = c.spelling
		} else if data, ok := c.Value.([]byte); ok {
			out[i].Text = string(data)
		}
	}
	return out
}
