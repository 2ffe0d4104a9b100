package infer

import (
	"slices"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Report is the result of a Request.
type Report struct {
	// Hung is a test that hung. If it is set, no other field is, and the process must be replaced.
	Hung *runner.Finding

	// OfProperty says that the tests are those of a property, and not of a model.
	OfProperty             bool
	SuiteTests, SuiteSteps int
	// SuiteGenerated says that the suite includes generated tests. Failing lists its trace files that fail.
	SuiteGenerated bool
	Failing        []string
	// SkippedFiles lists the trace files that Setup skipped, which are not in the suite.
	SkippedFiles []string
	// Omitted has a sentence on each feature of the model that the tests went without.
	Omitted []string
	// Suite is set only by the structural technique.
	Suite []*trace.Trace

	// Skipped is how many of the Generated tests were skipped by their Setup.
	Generated, Skipped int64
	Rounds             int
	// TimedOut says that generation was cut short, and Truncated that the selection was.
	TimedOut, Truncated bool

	// Sections has what was inferred from the suite, before any selected test was added.
	Sections []Section
	// Unvisited lists the transitions that the suite never took.
	Unvisited []string
	// Selected has the most suspicious test first.
	Selected []Selected
}

// A Section holds the properties of one program point: a model, its start, or one of its transitions.
type Section struct {
	Model, Transition string
	// Start marks the section of Setup, or of a child's launch.
	Start bool
	// Type is that of the model's state, and Pos is where the model is declared.
	Type       string
	Pos        source.Pos
	Samples    int
	Values     []Value
	Properties []Property
}

// A Source says where a value comes from. They are in the order in which values arise.
type Source uint8

// The sources.
const (
	SetupArg Source = iota // a choice of Setup, in a later step
	Arg
	Before // a variable before the step
	State  // the name of the instance's state
	After  // a variable after the step
	Result
	Returned // the error of a Try
)

// A Value is something that has a name in a section's properties.
type Value struct {
	Source Source
	Name   string
	Type   string
	Pos    source.Pos // of a variable's declaration
	// Sometimes marks a choice or a result that not every step has.
	Sometimes bool
}

// IsVariable reports whether the value is that of a model variable.
func (v Value) IsVariable() bool { return v.Source == Before || v.Source == After }

// A Stage says when a property holds.
type Stage uint8

// The stages.
const (
	Invariant Stage = iota
	Precondition
	Postcondition
)

// A Property is something that held throughout the suite.
type Property struct {
	Stage Stage
	Text  string
	// Code is a Go expression, or empty if there is none. It is true whenever all Guards are. Code
	// and Guards are fmt formats, whose arguments are the identifiers of the section's values.
	Code   string
	Guards []string
	// Private names the packages whose unexported fields the code uses.
	Private []string
	// Uses has the indices of the values that it speaks of.
	Uses []int
	// Unchanged names a variable, if the property only says that the step does not change it.
	Unchanged string
	// Outgrown marks a property that was true only of the suite's own inputs.
	Outgrown bool
	// ViolatedBy has indices of selected tests.
	ViolatedBy []int
}

// A Selected is a test that was selected for the user to inspect.
type Selected struct {
	Trace *trace.Trace
	Round int
	// Failure is its undeclared panic or error, or its failed assertion.
	Failure *tb.Failure
	// Reasons lists what its last step violates or reaches. Also lists what the tests merged into
	// it violate.
	Reasons, Also []string
}

func (inf *inference) writeReport(points []*point, outgrown []*property) {
	slices.SortStableFunc(inf.selected, bySuspicion)
	for _, found := range inf.selected {
		inf.report.Selected = append(inf.report.Selected, found.export())
	}
	for _, pt := range points {
		inf.report.Sections = append(inf.report.Sections, inf.section(pt, outgrown))
	}
	for _, m := range inf.plan.Models {
		for _, t := range m.Transitions {
			at := pointID{m.Name, t.ID}
			if !t.Off && !slices.ContainsFunc(points, func(p *point) bool { return p.pointID == at }) {
				inf.report.Unvisited = append(inf.report.Unvisited, (&point{pointID: at, graph: m}).title(inf.root))
			}
		}
	}
}

func (s *selectedTest) export() Selected {
	slices.SortStableFunc(s.violations, bySeverity)
	selected := Selected{Trace: s.trace, Round: s.round, Failure: s.violations[0].failure}
	for _, v := range s.violations {
		if v.property != nil {
			selected.Reasons = append(selected.Reasons, v.property.describe())
		}
	}
	for _, v := range s.also {
		if v.property != nil && !slices.Contains(slices.Concat(selected.Reasons, selected.Also), v.property.describe()) {
			selected.Also = append(selected.Also, v.property.describe())
		}
	}
	return selected
}

func (inf *inference) section(pt *point, outgrown []*property) Section {
	section := Section{
		Model: pt.model, Transition: pt.name(), Start: pt.transition == atStart,
		Type: pt.graph.Type.String(), Pos: pt.graph.Pos, Samples: pt.sampleSets[0].samples,
	}
	for _, l := range pt.leaves {
		section.Values = append(section.Values, l.Value)
	}
	for _, p := range slices.Concat(pt.properties, outgrown) {
		if p.point == pt {
			section.Properties = append(section.Properties, inf.export(p, slices.Contains(outgrown, p)))
		}
	}
	return section
}

// title names a transition, with its model if that is a child.
func (p *point) title(root string) string {
	if p.model == root {
		return p.name()
	}
	return p.model + "." + p.name()
}

// describe names a property together with its point.
func (p *property) describe() string {
	switch p.point.transition {
	case betweenSteps:
		return "invariant: " + p.text
	case atStart:
		return "after setup: " + p.text
	}
	return "after " + p.point.name() + ": " + p.text
}

func (inf *inference) export(p *property, outgrown bool) Property {
	out := Property{Stage: p.stage, Text: p.text, Outgrown: outgrown}
	if p.form == unchanged && p.condition == 0 {
		out.Unchanged = p.subject.display(omitOld)
	}
	if p.hasCode() {
		out.Code, out.Guards = p.goCode(), p.guards(nil)
		p.each(func(e *expr) {
			if e.private != "" {
				out.Private = append(out.Private, e.private)
			}
		})
	}
	for _, l := range p.leaves(nil) {
		out.Uses = append(out.Uses, l.index)
	}
	key := keyOf(p.point, p.claim)
	for i, found := range inf.selected {
		if slices.ContainsFunc(slices.Concat(found.violations, found.also), func(v violation) bool { return v.cause.property == key }) {
			out.ViolatedBy = append(out.ViolatedBy, i)
		}
	}
	return out
}
