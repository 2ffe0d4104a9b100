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
		c := newChecker(s, src)
		switch {
		case len(c.used) == 0:
		case s.Transition == "":
			body.WriteString(c.invariant())
		default:
			body.WriteString(c.function(in.heading(s), unique(identifier("after", in.heading(s)), functions)))
		}
		unnamed = append(unnamed, c.unnamed()...)
	}
	text := "// Paste what you agree with into the model, after its variables and before its transitions.\n"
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

// A checker writes the checks of one section.
type checker struct {
	infer.Section
	src *modelSource
	pkg string // the model's
	// used has the indices of the values that the checks need.
	used []int
	// names has each value's identifier, and flags that of the boolean which says whether the
	// step had the value, for those that not every step has.
	names []any
	flags map[int]string
}

func newChecker(s infer.Section, src *modelSource) *checker {
	c := &checker{Section: s, src: src, pkg: src.packageAt(s.Pos), flags: map[int]string{}}
	c.Properties = slices.DeleteFunc(slices.Clone(s.Properties), func(p infer.Property) bool {
		return p.Outgrown || p.Stage == infer.Precondition || s.Beginning // Setup cannot read variables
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
func (c *checker) checkable(p infer.Property) bool {
	usesSetup := slices.ContainsFunc(p.Uses, func(i int) bool { return c.Values[i].Source == infer.SetupArg })
	usesForeignField := slices.ContainsFunc(p.Private, func(pkg string) bool { return pkg != c.pkg })
	return p.Code != "" && !usesSetup && !usesForeignField
}

// firstIdentifier finds the vars in vars.size or vars[0].
var firstIdentifier = regexp.MustCompile(`[\pL\pN_]+`)

// nameValues gives each value an identifier that hides no variable's.
func (c *checker) nameValues() {
	taken := map[string]bool{}
	for _, v := range c.Values {
		if v.IsVariable() {
			taken[firstIdentifier.FindString(c.src.declaration(v).variable)] = true
		}
	}
	for i, v := range c.Values {
		name := identifier(v.Name)
		switch v.Source {
		case infer.Before:
			name = identifier(v.Name, "old")
		case infer.After:
			name = identifier(v.Name, "now")
		case infer.SetupArg:
			name = identifier("setup", v.Name)
		}
		c.names = append(c.names, unique(name, taken))
		if v.Sometimes {
			c.flags[i] = unique(identifier("has", v.Name), taken)
		}
	}
}

// unnamed returns a line for each variable that the checks use and the source does not name.
func (c *checker) unnamed() (lines []string) {
	for _, i := range c.used {
		if v := c.Values[i]; v.IsVariable() && c.src.declaration(v).unnamed {
			lines = append(lines, fmt.Sprintf("//   %s: %s := mbt.Observe(…)\n", text.Line(v.Pos.Short()), c.src.declaration(v).variable))
		}
	}
	return lines
}

// invariant writes the checks of a model as a whole, which has a variable if it has any.
func (c *checker) invariant() string {
	model := c.src.declaration(c.Values[slices.IndexFunc(c.Values, infer.Value.IsVariable)]).model
	return fmt.Sprintf("\n%s.Invariant(\"inferred\", func(_ %s, t *mbt.T) {\n%s})\n", model, c.local(c.Type), c.body())
}

// function writes the checks of a transition.
func (c *checker) function(transition, name string) string {
	var notes, parameters strings.Builder
	for _, i := range c.used {
		if v := c.Values[i]; !v.IsVariable() {
			fmt.Fprintf(&parameters, ", %s %s", c.names[i], c.local(v.Type))
		}
		if flag := c.flags[i]; flag != "" {
			fmt.Fprintf(&parameters, ", %s bool", flag)
			fmt.Fprintf(&notes, "// %s says whether the step had a value for %s.\n", flag, c.names[i])
		}
	}
	return fmt.Sprintf("\n// Call this at the end of the action of %s.\n%s%s := func(t *mbt.T%s) {\n%s}\n", transition, &notes, name, &parameters, c.body())
}

func (c *checker) body() string {
	var out strings.Builder
	for _, i := range c.used {
		switch v := c.Values[i]; v.Source {
		case infer.Before:
			fmt.Fprintf(&out, "%s := %s.Old(t)\n", c.names[i], c.src.declaration(v).variable)
		case infer.After:
			fmt.Fprintf(&out, "%s := %s.Now(t)\n", c.names[i], c.src.declaration(v).variable)
		case infer.State:
			fmt.Fprintf(&out, "%s := t.State()\n", c.names[i])
		}
	}
	for _, p := range c.Properties {
		out.WriteString(c.check(p))
	}
	return out.String()
}

func (c *checker) check(p infer.Property) string {
	if !c.checkable(p) {
		return fmt.Sprintf("// Left to you: %s\n", text.Line(p.Text))
	}
	var conditions []string
	for _, i := range p.Uses {
		if flag := c.flags[i]; flag != "" {
			conditions = append(conditions, flag)
		}
	}
	conditions = append(append(conditions, p.Guards...), "!("+p.Code+")")
	// The names go in last, since one of them may be the package's.
	violated := fmt.Sprintf(c.local(strings.Join(conditions, " && ")), c.names...)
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

// stringOrType matches a string literal, and what local rewrites outside one.
var stringOrType = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|interface \{\}|[\pL\pN_.]*[\pL\pN_]\.`)

// local writes the types in a piece of code as the model's own package does.
func (c *checker) local(code string) string {
	return stringOrType.ReplaceAllStringFunc(code, func(match string) string {
		switch match {
		case c.pkg + ".":
			return ""
		case "interface {}":
			return "any"
		}
		return match
	})
}
