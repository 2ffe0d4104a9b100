package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
)

// width is the length of a line beyond which a nested value gets a line for each part.
const width = 100

// Call writes a step's transition with its choices. Every line but the first begins with indent.
func Call(s *trace.Step, indent string) string {
	line := s.Call()
	if len(indent)+len(line) <= width || !slices.ContainsFunc(s.Choices, func(c trace.Choice) bool { return c.HasParts() }) {
		return text.Line(line)
	}
	var out strings.Builder
	out.WriteString(text.Line(cmp.Or(s.Transition, "setup")) + "(\n")
	for _, v := range trace.Values(s.Choices) {
		out.WriteString(indent + "  " + text.Line(v[0].Name) + "=" + text.Printable(v.Indented(indent+"  ", width)) + ",\n")
	}
	return out.String() + indent + ")"
}

// propertyValues writes what a property drew, recorded and logged, each on a line of its own.
func propertyValues(t *trace.Trace) string {
	var out strings.Builder
	for _, s := range t.Steps {
		for _, v := range trace.Values(s.Choices) {
			out.WriteString("  " + text.Line(v[0].Name) + " = " + text.Printable(v.Indented("  ", width)) + "\n")
		}
		for _, f := range s.Faults {
			out.WriteString("  " + text.Line(f.String()) + "\n")
		}
		for _, r := range s.Results {
			out.WriteString("  ⇒ " + text.Line(r.Name+" = "+r.Text) + "\n")
		}
		for _, note := range s.Notes {
			out.WriteString("  " + text.Hang(text.Printable(note), "    ") + "\n")
		}
	}
	return cmp.Or(out.String(), "  (nothing was drawn)\n")
}
