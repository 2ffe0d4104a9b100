package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/trace"
)

// A Field is an argument or a result of an edge, with its values, the commonest first.
type Field struct {
	Name   string
	Values []ValueCount

	at map[string]int
}

// A ValueCount is a value and the number of times that it was seen.
type ValueCount struct {
	Text  string
	Count int
}

// maxValuesInLabel is how many values of a result an edge's label shows.
const maxValuesInLabel = 3

func (x *Explorer) summarise(e *Edge, steps []*step) {
	e.Count, e.Witness = len(steps), x.witnessOf(steps[0].path, steps[0].exception)
	for _, s := range steps {
		if e.Transition == launch && e.From.Kind == Start { // the arguments are those of the parent's step
			break
		}
		for _, v := range trace.Values(portable(s.last().Choices)) { // the step that added an element differs from test to test
			e.Arguments = countValue(e.Arguments, v[0].Name, v.String())
		}
		for _, r := range s.last().Results {
			e.Results = countValue(e.Results, r.Name, r.Text)
		}
		if s.exception != nil {
			e.Results = countValue(e.Results, "", s.exception.Message)
		}
	}
	for _, f := range slices.Concat(e.Arguments, e.Results) {
		f.at = nil
		slices.SortStableFunc(f.Values, func(a, b ValueCount) int { return b.Count - a.Count })
	}
}

// maxFields bounds the arguments and the results of an edge, in case their names are computed.
const maxFields = 20

func countValue(fields []*Field, name, value string) []*Field {
	i := slices.IndexFunc(fields, func(f *Field) bool { return f.Name == name })
	if i < 0 && len(fields) == maxFields {
		return fields
	} else if i < 0 {
		i, fields = len(fields), append(fields, &Field{Name: name, at: map[string]int{}})
	}
	f := fields[i]
	if _, known := f.at[value]; !known {
		f.at[value], f.Values = len(f.Values), append(f.Values, ValueCount{Text: value})
	}
	f.Values[f.at[value]].Count++
	return fields
}

// Call shows the transition with the arguments that are the same in all steps of the edge, since
// those distinguish the edge from others: "put(v=nil)".
func (e *Edge) Call() string {
	var fixed []string
	for _, f := range e.Arguments {
		if len(f.Values) == 1 {
			fixed = append(fixed, f.Name+"="+f.Values[0].Text)
		}
	}
	if fixed == nil {
		return e.Transition
	}
	return e.Transition + "(" + strings.Join(fixed, ", ") + ")"
}

// Ratio shows the counts as the paper does: "[3/40]".
func (e *Edge) Ratio() string { return fmt.Sprintf("[%d/%d]", e.Count, e.Total) }

// Returns shows each result that has few values, as "ok=true|false", and the errors that the
// edge's end does not already name.
func (e *Edge) Returns() (lines []string) {
	var named []string
	for _, f := range e.Results {
		var values []string
		total := 0
		for _, v := range f.Values {
			values, total = append(values, v.Text), total+v.Count
		}
		switch {
		case f.Name == "" && e.To.Kind == Ordinary:
			line := values[0]
			if len(values) > 1 {
				line += ", or another"
			}
			if total < e.Count {
				line += fmt.Sprintf(" (%d of %d)", total, e.Count)
			}
			lines = append(lines, line)
		case f.Name != "" && len(values) <= maxValuesInLabel:
			slices.Sort(values)
			named = append(named, f.Name+"="+strings.Join(values, "|"))
		}
	}
	if named != nil {
		lines = slices.Insert(lines, 0, strings.Join(named, ", "))
	}
	return lines
}

// String shows the edge on one line, from its state to the next.
func (e *Edge) String() string {
	return fmt.Sprintf("%v: %s %s → %v", e.From, e.Call(), e.Ratio(), e.To)
}

// String shows the state on one line.
func (s *State) String() string {
	if s.Kind == Start {
		return "start"
	}
	return strings.ReplaceAll(s.Label, "\n", ", ")
}
