package report

import (
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/console"
)

// An Observation is what mbtrun observe found.
type Observation struct {
	Package, Test, Model string
	// Explored says in a sentence what was explored. Caveats say what was not.
	Explored string
	Caveats  []string
	Machines []*Abstraction
	// Witnesses has each edge's trace file, relative to the page and with slashes.
	Witnesses map[*observe.Edge]string
	// Replay returns the command that replays one of those files, from the page's folder.
	Replay func(file string) string
}

// A Hint is something about a machine that is worth a look.
type Hint struct {
	Kind HintKind
	Text string
	// Edge is the one that it is about, if any.
	Edge *observe.Edge
}

// A HintKind classifies hints. Its value is the word that is shown.
type HintKind string

// The kinds of hint.
const (
	Fails   HintKind = "fails"
	Rare    HintKind = "rare"
	Missing HintKind = "missing"
	// Only the page has these two.
	breaks HintKind = "breaks"
	only   HintKind = "only"
)

// Class returns the CSS class for hints of this kind.
func (k HintKind) Class() string {
	switch k {
	case Fails, breaks:
		return "bad"
	case Rare:
		return "warn"
	}
	return "soft"
}

// Hints returns a machine's hints, kind by kind.
func (a *Abstraction) Hints() (hints []Hint) {
	for _, e := range a.Failures() {
		hints = append(hints, Hint{Fails, e.String(), e})
	}
	for _, e := range a.Rare() {
		hints = append(hints, Hint{Rare, fmt.Sprintf("%v; mostly %s → %v", e, e.Common.Ratio(), e.Common.To), e})
	}
	for _, expected := range []bool{false, true} {
		for gaps := a.Gaps; len(gaps) > 0; {
			var why []string
			names := map[string][]string{}
			state := gaps[0].State
			for ; len(gaps) > 0 && gaps[0].State == state; gaps = gaps[1:] {
				if g := gaps[0]; g.Expected == expected {
					names[g.Why] = append(names[g.Why], strconv.Quote(g.Transition))
					if len(names[g.Why]) == 1 {
						why = append(why, g.Why)
					}
				}
			}
			for _, reason := range why {
				hints = append(hints, Hint{Missing, fmt.Sprintf("%v: no %s; %s", state, text.List(names[reason], 8), reason), nil})
			}
		}
	}
	return hints
}

// shownHints has the first hints of each kind, and the number of the others.
type shownHints struct {
	Shown []Hint
	More  int
}

// selectHints leaves out the failures, which the page lists once for all machines.
func selectHints(a *Abstraction) (s shownHints) {
	counts, departures := map[HintKind]int{}, a.departures()
	for i, h := range slices.Concat(departures, a.Hints()) {
		repeated := i >= len(departures) && slices.ContainsFunc(departures, func(d Hint) bool { return d.Edge == h.Edge })
		if h.Kind == Fails || repeated {
			continue
		}
		counts[h.Kind]++
		if counts[h.Kind] <= maxHints {
			s.Shown = append(s.Shown, h)
		} else {
			s.More++
		}
	}
	return s
}

// These limit what the page shows of one machine, and of one witness.
const (
	maxHints        = 12
	maxEdgeRows     = 500
	maxWitnessSteps = 12 // on one line
	maxWitnessRows  = 50
)

// WritePage writes the observation as a page, which links to the files beside it.
func (o *Observation) WritePage(w io.Writer) error {
	page := template.Must(newPage().Funcs(template.FuncMap{
		"figure":  figureOf,
		"values":  valuesOf,
		"count":   text.Count[int],
		"witness": o.witnessOf,
		"hints":   selectHints,
		"rows":    func(a *Abstraction) []*observe.Edge { return a.Edges[:min(len(a.Edges), maxEdgeRows)] },
		"failing": func(e *observe.Edge) bool { return e.To.Kind == observe.Failing },
	}).ParseFS(templates, "templates/observe.html"))
	return writePage(w, page, o)
}

// A witness is an edge's test, as the page shows it.
type witness struct {
	Summary, File, Replay string
	// Steps are the last ones. Earlier counts those before them.
	Steps   []stepRow
	Earlier int
}

func (o *Observation) witnessOf(e *observe.Edge) witness {
	t := e.Witness
	w := witness{Summary: lastCalls(t), File: o.Witnesses[e], Replay: o.Replay(o.Witnesses[e]), Earlier: max(0, t.Len()-maxWitnessRows)}
	for i, step := range t.Steps {
		row := stepRow{Call: clip(console.Call(step, ""), maxStepText), Last: i == t.Len() && e.To.Kind == observe.Failing}
		if i > 0 {
			row.Number = console.Number(t, i)
		}
		if step.By.Number > 0 {
			row.By = step.By.String()
		}
		if i > w.Earlier || i == 0 && w.Earlier == 0 {
			w.Steps = append(w.Steps, row)
		}
	}
	return w
}

// lastCalls shows the last steps of a test on one line.
func lastCalls(t *trace.Trace) string {
	var calls []string
	if t.Len() >= maxWitnessSteps {
		calls = []string{"…"}
	}
	for _, s := range t.Steps[max(0, len(t.Steps)-maxWitnessSteps):] {
		if s.By.Number > 0 {
			calls = append(calls, s.By.String()+" "+s.Call())
		} else if s.Transition != "" || len(s.Choices) > 0 || t.Len() == 0 {
			calls = append(calls, s.Call())
		}
	}
	return strings.Join(calls, "; ")
}
