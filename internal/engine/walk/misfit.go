package walk

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// misfit ends a strict script's test.
func (s *Script) misfit(w *Walker, line int, why func() string) {
	if !s.Strict {
		return
	}
	subject := "the setup does not fit the model"
	if w.cfg.Model.Property {
		subject = "the values do not fit the property"
	} else if s.Trace.Steps[s.at].AtEnd {
		subject = `an "at-end" entry does not fit the model`
	} else if s.at > 0 {
		subject = fmt.Sprintf("step %d does not fit the model", s.at)
	}
	f := tb.Failure{Identity: tb.Identity{Kind: tb.Misfit}, Message: subject + ": " + why()}
	if s.Trace.File != "" {
		f.Pos = source.Pos(fmt.Sprintf("%s:%d", s.Trace.File, line))
		if s.Trace.Failure != "" {
			f.Message += "\nThe file is a saved failure. If that was a mistake in the test, and is fixed, delete the file."
		}
	}
	w.test.Report(f)
	if w.phase == choosing { // or it would be blamed on a guard
		w.test.Locate(func(f *tb.Failure) { f.During = tb.InReplay })
	}
	w.test.endDraw()
	runtime.Goexit()
}

func (w *Walker) unknownTransition(in *Instance, name string) string {
	var names, all []string
	for _, e := range in.state.Edges {
		names = append(names, fmt.Sprintf("%q", e.Transition.Name))
	}
	for _, t := range in.model.Transitions {
		all = append(all, t.Name)
	}
	if slices.Contains(all, name) {
		return fmt.Sprintf("%q does not leave state %q; add the steps that lead to its state, or use one of: %s", name, in.state.Name, list(names))
	}
	for _, other := range w.instances {
		if !other.monitor && other.state.Edge(name) != nil {
			return fmt.Sprintf("%q is a transition of model %q, not %q; write \"by: %v\" in the step", name, other.model.Name, in.model.Name, other.ref)
		}
	}
	return fmt.Sprintf("model %q has no transition %q; rename it to one of: %s%s", in.model.Name, name, list(names), text.Hint(name, all))
}

func list(names []string) string { return text.List(names, 20) }

// checkModel refuses a trace that names another model.
func (s *Script) checkModel(w *Walker) {
	if named, actual := s.Trace.Model, w.cfg.Model.Name; named != "" && named != actual {
		s.misfit(w, s.Trace.ModelLine, func() string {
			return fmt.Sprintf(`the trace is for model %q, not %q; correct "model"`, named, actual)
		})
	}
}

// checkPropertyEntry refuses a trace that does not call a property exactly once. One that never
// did would pass without having tested anything.
func (s *Script) checkPropertyEntry(w *Walker) {
	if !w.cfg.Model.Property || s.at > 0 {
		return
	}
	name, steps := w.cfg.Model.Transitions[0].Name, s.Trace.Steps
	if last := steps[len(steps)-1]; len(steps) != 2 || last.Transition != name || last.AtEnd {
		s.misfit(w, last.Line, func() string { return fmt.Sprintf(`they must be given in exactly one entry, "- do: %s"`, name) })
	}
}

// checkLastStep refuses a step that went otherwise than written.
func (s *Script) checkLastStep(w *Walker) {
	step := s.Trace.Steps[s.at]
	if was := w.Tape.Last().Abandoned(); was != step.Abandoned {
		s.misfit(w, step.Line, func() string {
			if was {
				return fmt.Sprintf("Require %q was false; change the values, or remove them", w.require)
			}
			return `no Require was false; remove "abandoned"`
		})
	}
	s.checkAllUsed(w)
}

// checkFaults refuses a trace with a fault that has not fired, since it has not tested what it says.
func (s *Script) checkFaults(w *Walker) {
	for i, step := range s.Trace.Steps {
		for _, f := range step.Faults {
			if !w.test.hasFired(int(s.onTape[i]), f) {
				s.at = i
				s.misfit(w, step.Line, func() string {
					return fmt.Sprintf("Fault(%q) was not called %s in it; correct the name or the count, or remove the fault", f.Name, text.Count(f.Nth, "time"))
				})
			}
		}
	}
}

// checkAllUsed refuses a step that has a value which no draw took.
func (s *Script) checkAllUsed(w *Walker) {
	if v := s.answers.Unused(); v != nil {
		s.misfit(w, int(v[0].Line), func() string {
			var drawn []string
			for _, d := range w.Tape.ChoicesOf(len(w.Tape.Steps) - 1) {
				if d.Name != "" && (d.Depth == 0 || !slices.Contains(drawn, d.Name) && len(drawn) < 100) {
					drawn = append(drawn, d.Name)
				}
			}
			if v[0].Name == "" {
				return fmt.Sprintf("the element %s was not used; remove it", v)
			}
			return fmt.Sprintf("the value %s of %q was not used (choices made: %s); rename or remove it", v, v[0].Name, list(drawn))
		})
	}
}

// refuseMissing ends a strict script whose step lacks a value, perhaps by a typo in its name.
func (s *Script) refuseMissing(w *Walker, c *trace.Choice) {
	step := s.Trace.Steps[s.at]
	line, why := cmp.Or(s.answers.Line(c), step.Line), fmt.Sprintf("no value is given for %s; add one: %s", w.pathOf(c), c.Bounds())
	if c.Name == "" {
		why = fmt.Sprintf("%s has too few different keys; add an entry", w.pathOf(c))
	}
	for _, given := range s.answers.Remaining(c) {
		// A value of another name may be for a later choice, unless it is the step's only one.
		if len(step.Choices) == 1 || len(c.Name) > 2 && text.Hint(given.Name, []string{c.Name}) != "" {
			line, why = int(given.Line), fmt.Sprintf("no value is given for %s, but one is for %q; correct that name, or add one: %s", w.pathOf(c), given.Name, c.Bounds())
		}
	}
	*c = trace.Choice{Name: c.Name, Depth: c.Depth, Text: "?"} // the report shows no value that was not given
	s.misfit(w, line, func() string { return why })
}

// refuseValue ends a strict script whose step has a value that does not fit.
func (s *Script) refuseValue(w *Walker, c, given *trace.Choice, cause error) {
	path, bounds, shown := strings.Trim(w.pathOf(c), `"`), c.Bounds(), value.Render(given.Literal())
	if given.HasParts() {
		shown = "the value given"
	} else if c.HasParts() && s.Trace.File != "" && s.Trace.Version() == 1 {
		bounds += `, in a file of "version: 2"`
	}
	*c = trace.Choice{Name: c.Name, Depth: c.Depth, Text: "?"}
	if !given.HasParts() {
		c.Text = given.Literal() // the report shows what was given
	}
	s.misfit(w, int(given.Line), func() string { return fmt.Sprintf("%s: %s: %v; give %s", path, shown, cause, bounds) })
}

// pathOf names the latest choice by the values that it is a part of, as in "orders[2].name".
func (w *Walker) pathOf(c *trace.Choice) string {
	choices := w.Tape.Choices
	path, depth, name, earlier := "", c.Depth, c.Name, 0
	for i := len(choices) - 2; depth > 0; i-- {
		switch outer := &choices[i]; {
		case outer.Depth == depth:
			earlier++
		case outer.Depth < depth:
			if outer.Kind == trace.Group {
				path = "." + name + path
			} else if outer.Kind != trace.Optional {
				path = fmt.Sprintf("[%d]%s", earlier, path)
			}
			depth, name, earlier = outer.Depth, outer.Name, 0
		}
	}
	return strconv.Quote(name + path)
}
