package walk

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// misfit ends a strict script's test.
func (s *Script) misfit(w *Walker, line int, why func() string) {
	if !s.Strict {
		return
	}
	what := "the setup"
	if s.at > 0 {
		what = fmt.Sprint("step ", s.at)
	}
	f := tb.Failure{Identity: tb.Identity{Kind: tb.Misfit}, Message: what + " does not fit the model: " + why()}
	if s.Trace.File != "" {
		f.Pos = source.Pos(fmt.Sprintf("%s:%d", s.Trace.File, line))
		if s.Trace.Failure != "" {
			f.Message += "\nThe file is a saved failure. If that was a mistake in the model, and is mended, delete the file."
		}
	}
	w.test.Report(f)
	if w.phase == choosing { // or it would be blamed on a guard
		w.test.Locate(func(f *tb.Failure) { f.During = tb.InReplay })
	}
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

// checkLastStep refuses a step that went otherwise than written.
func (s *Script) checkLastStep(w *Walker) {
	step := s.Trace.Steps[s.at]
	if was := w.Tape.Last().Abandoned(); was != step.Abandoned {
		s.misfit(w, step.Line, func() string {
			if was {
				return fmt.Sprintf("Require %q was false; change the step's values, or remove it", w.require)
			}
			return `no Require was false; remove "abandoned"`
		})
	}
	if i := slices.Index(s.used, false); i >= 0 {
		c := &step.Choices[i]
		s.misfit(w, c.Line, func() string {
			var drawn []string
			for _, d := range w.Tape.choicesOf(len(w.Tape.Steps) - 1) {
				drawn = append(drawn, d.Name)
			}
			return fmt.Sprintf("the value %s of %q was not used (choices made: %s); rename or remove it", c.String(), c.Name, list(drawn))
		})
	}
}

// refuseMissing ends a strict script whose step lacks a value, perhaps by a slip in its name.
func (s *Script) refuseMissing(w *Walker, step *trace.Step, c *trace.Choice) {
	line, why := step.Line, fmt.Sprintf("no value is given for %q; add one: %s", c.Name, c.Bounds())
	for i := range step.Choices {
		// A value of another name may be for a later choice, unless it is the step's only one.
		if given := &step.Choices[i]; !s.used[i] && (len(step.Choices) == 1 || len(c.Name) > 2 && text.Hint(given.Name, []string{c.Name}) != "") {
			line, why = given.Line, fmt.Sprintf("no value is given for %q, but one is for %q; correct that name, or add one: %s", c.Name, given.Name, c.Bounds())
		}
	}
	*c = trace.Choice{Name: c.Name, Text: "?"} // the report shows no value that was not given
	s.misfit(w, line, func() string { return why })
}
