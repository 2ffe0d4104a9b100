package study

import (
	"fmt"
	"go/format"
	"regexp"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/base/text"
)

// checks writes the invariants and postconditions as Go statements.
func (in *inference) checks() string {
	var body strings.Builder
	var unnamed []string
	src, functions := newModelSource(), map[string]bool{}
	for _, s := range in.Sections {
		c := newCheckWriter(s, src)
		switch {
		case len(c.used) == 0:
		case s.Transition == "":
			body.WriteString(c.invariant())
		case in.OfProperty:
			body.WriteString(c.function("the property", "afterCheck"))
		default:
			body.WriteString(c.function("the action of "+in.heading(s), unique(identifier("after", in.heading(s)), functions)))
		}
		unnamed = append(unnamed, c.unnamed()...)
	}
	text := "// Paste what you agree with into the model, after its variables and before its transitions.\n"
	if in.OfProperty {
		text = "// Paste what you agree with into the Go test, before the property.\n"
	}
	if unnamed != nil {
		slices.Sort(unnamed)
		text += "// These variables need a name first:\n" + strings.Join(slices.Compact(unnamed), "")
	}
	text += body.String()
	if formatted, err := format.Source([]byte(text)); err == nil {
		return string(formatted)
	}
	return text
}

// A checkWriter writes the Go code that checks the properties of one section.
type checkWriter struct {
	infer.Section
	src *modelSource
	pkg string // the model's
	// used has the indices of the values that the checks need.
	used []int
	// names has the identifier of each value. For a value that only some steps have, flags has the
	// identifier of a boolean that says whether this step has it.
	names []any
	flags map[int]string
}

func newCheckWriter(s infer.Section, src *modelSource) *checkWriter {
	c := &checkWriter{Section: s, src: src, pkg: src.packageAt(s.Pos), flags: map[int]string{}}
	c.Properties = slices.DeleteFunc(slices.Clone(s.Properties), func(p infer.Property) bool {
		return p.Outgrown || p.Stage == infer.Precondition || s.Start // Setup cannot read variables
	})
	for _, p := range c.Properties {
		if c.checkable(p) {
			c.used = append(c.used, p.Uses...)
		}
	}
	c.used = slices.Compact(slices.Sorted(slices.Values(c.used)))
	c.nameValues()
	return c
}

// checkable reports whether a property can be checked where its section's checks go.
func (w *checkWriter) checkable(p infer.Property) bool {
	usesSetup := slices.ContainsFunc(p.Uses, func(i int) bool { return w.Values[i].Source == infer.SetupArg })
	usesForeignField := slices.ContainsFunc(p.Private, func(pkg string) bool { return pkg != w.pkg })
	return p.Code != "" && !usesSetup && !usesForeignField
}

// firstIdentifier finds the vars in vars.size or vars[0].
var firstIdentifier = regexp.MustCompile(`[\pL\pN_]+`)

// nameValues gives each value an identifier that hides no variable's.
func (w *checkWriter) nameValues() {
	taken := map[string]bool{}
	for _, v := range w.Values {
		if v.IsVariable() {
			taken[firstIdentifier.FindString(w.src.declaration(v).variable)] = true
		}
	}
	for i, v := range w.Values {
		name := identifier(v.Name)
		switch v.Source {
		case infer.Before:
			name = identifier(v.Name, "old")
		case infer.After:
			name = identifier(v.Name, "now")
		case infer.SetupArg:
			name = identifier("setup", v.Name)
		}
		w.names = append(w.names, unique(name, taken))
		if v.Sometimes {
			w.flags[i] = unique(identifier("has", v.Name), taken)
		}
	}
}

// unnamed returns a line for each variable that the checks use and the source does not name.
func (w *checkWriter) unnamed() (lines []string) {
	for _, i := range w.used {
		if v := w.Values[i]; v.IsVariable() && w.src.declaration(v).unnamed {
			lines = append(lines, fmt.Sprintf("//   %s: %s := mbt.Observe(…)\n", text.Line(v.Pos.Short()), w.src.declaration(v).variable))
		}
	}
	return lines
}

// invariant writes the checks of a model's invariants. A section with invariants always has a variable.
func (w *checkWriter) invariant() string {
	model := w.src.declaration(w.Values[slices.IndexFunc(w.Values, infer.Value.IsVariable)]).model
	return fmt.Sprintf("\n%s.Invariant(\"inferred\", func(_ %s, t *mbt.T) {\n%s})\n", model, w.localTypes(w.Type), w.body())
}

// function writes the checks of a transition, for its caller to make.
func (w *checkWriter) function(caller, name string) string {
	var notes, parameters strings.Builder
	for _, i := range w.used {
		if v := w.Values[i]; !v.IsVariable() {
			fmt.Fprintf(&parameters, ", %s %s", w.names[i], w.localTypes(v.Type))
		}
		if flag := w.flags[i]; flag != "" {
			fmt.Fprintf(&parameters, ", %s bool", flag)
			fmt.Fprintf(&notes, "// %s says whether the step had a value for %s.\n", flag, w.names[i])
		}
	}
	return fmt.Sprintf("\n// Call this at the end of %s.\n%s%s := func(t *mbt.T%s) {\n%s}\n", caller, &notes, name, &parameters, w.body())
}

func (w *checkWriter) body() string {
	var out strings.Builder
	for _, i := range w.used {
		switch v := w.Values[i]; v.Source {
		case infer.Before:
			fmt.Fprintf(&out, "%s := %s.Old(t)\n", w.names[i], w.src.declaration(v).variable)
		case infer.After:
			fmt.Fprintf(&out, "%s := %s.Now(t)\n", w.names[i], w.src.declaration(v).variable)
		case infer.State:
			fmt.Fprintf(&out, "%s := t.State()\n", w.names[i])
		}
	}
	for _, p := range w.Properties {
		out.WriteString(w.check(p))
	}
	return out.String()
}

func (w *checkWriter) check(p infer.Property) string {
	if !w.checkable(p) {
		return fmt.Sprintf("// Left to you: %s\n", text.Line(p.Text))
	}
	var conditions []string
	for _, i := range p.Uses {
		if flag := w.flags[i]; flag != "" {
			conditions = append(conditions, flag)
		}
	}
	conditions = append(append(conditions, p.Guards...), "!("+p.Code+")")
	// The names go in last, since one of them may be the package's.
	violated := fmt.Sprintf(w.localTypes(strings.Join(conditions, " && ")), w.names...)
	report := fmt.Sprintf("t.Error(%q)", "violated: "+p.Text)
	if strings.Contains(p.Text, "%") { // go vet would take it for a verb
		report = fmt.Sprintf(`t.Errorf("violated: %%s", %q)`, p.Text)
	}
	check := fmt.Sprintf("if %s {\n%s\n}\n", violated, report)
	if p.ViolatedBy != nil {
		return "// A selected test violates this.\n" + check
	}
	return check
}

// stringOrType matches a string literal, or a part of a type that localTypes may rewrite.
var stringOrType = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|interface \{\}|[\pL\pN_.]*[\pL\pN_]\.`)

// localTypes rewrites the types in some code as they are written inside the model's own package.
func (w *checkWriter) localTypes(code string) string {
	return stringOrType.ReplaceAllStringFunc(code, func(match string) string {
		switch match {
		case w.pkg + ".":
			return ""
		case "interface {}":
			return "any"
		}
		return match
	})
}
